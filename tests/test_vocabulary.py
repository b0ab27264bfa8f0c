"""Identifiers follow the naming rules of docs/development.md. The word lists are in vocabulary.toml."""

import ast
import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from support import ROOT

RULES = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))
VERBS, FIXED_NAMES = set(RULES["verbs"].split()), set(RULES["fixed_names"].split())
DIRECTORIES = ("tools", "tests", "generator", "benchmarks", "containers", "galaxy_wrappers", "docs")
NOUN_DECORATOR = re.compile(r"(cached_)?property|pytest\.fixture|tool\(")


def list_source_files(suffix, directories=DIRECTORIES):
    paths = [path for directory in directories for path in (ROOT / directory).rglob(f"*{suffix}")]
    return sorted(path for path in paths if not any(map(path.match, RULES["excluded_files"])))


def split_identifier(identifier):
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", identifier).lower().strip("_").split("_")


def check_function_name(name):
    verb, *nouns = split_identifier(name)
    return [] if verb in VERBS and nouns else [f"{name}: expected a verb of vocabulary.toml and a noun"]


def check_words(name):
    words = set(split_identifier(name.replace("degrees_of_freedom", "")))
    return [f"{name}: use {term}" for term, avoided in RULES["terms"].items() if words.intersection(avoided.split())]


def find_python_violations(source):
    violations, lines = [], source.split("\n")
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.FunctionDef(name) if name.startswith(("test_", "__")):
                continue
            case ast.FunctionDef(name):
                is_noun = any(NOUN_DECORATOR.match(ast.unparse(decorator)) for decorator in node.decorator_list)
                messages = check_words(name) + ([] if is_noun else check_function_name(name))
            case ast.ClassDef(name) | ast.arg(name) | ast.Name(name, ast.Store()) | ast.Attribute(_, name, ast.Store()):
                messages = check_words(name)
            case _:
                continue
        if name not in FIXED_NAMES and "# released name" not in lines[node.lineno - 1]:
            violations += [f"{node.lineno}: {message}" for message in messages]
    return violations


def find_script_violations(source):
    """Check the function and variable declarations of JavaScript or Groovy."""
    functions = re.findall(r"^(?:export )?(?:async )?(?:function|def) (\w+)\(", source, re.MULTILINE)
    names = re.findall(r"\b(?:function|def|const|let) (\w+)", source)
    checks = [(check_function_name, functions), (check_words, names)]
    checked_names = [(check, name) for check, candidates in checks for name in candidates if name not in FIXED_NAMES]
    return [message for check, name in checked_names for message in check(name)]


@pytest.mark.parametrize(
    ("suffix", "directories", "find_violations"),
    [
        (".py", DIRECTORIES, find_python_violations),
        (".js", ["tools"], find_script_violations),
        (".nf", ["nextflow"], find_script_violations),
    ],
    ids=["Python", "JavaScript", "Nextflow"],
)
def test_identifiers_use_standard_vocabulary(suffix, directories, find_violations):
    paths = list_source_files(suffix, directories)
    violations = [
        f"{path.relative_to(ROOT)}:{violation}"
        for path in paths
        for violation in find_violations(path.read_text("utf-8"))
    ]
    assert paths
    assert not violations, "\n".join(violations)


def test_class_names_are_unique_in_the_package():
    sources = [path.read_text("utf-8") for path in (ROOT / "tools").rglob("*.py")]
    counts = Counter(name for source in sources for name in re.findall(r"^class _?(\w+)", source, re.MULTILINE))
    assert [name for name, count in counts.items() if count > 1] == []


@pytest.mark.parametrize(
    ("source", "violation_count"),
    [
        ("def get_status(output_directory): ...", 0),
        ("@property\ndef status(self): ...", 0),
        ("def status(): ...", 1),
        ("def job_status(): ...", 1),
        ("def read(): ...", 1),
        ("def read_table(folder): ...", 1),
        ("def read_table(folder): ...  # released name", 0),
        ("[own for own in ()]", 1),
        ("self.PATIENCE = 1", 1),
        ("class WantedRows: ...", 1),
    ],
)
def test_the_check_detects_planted_violations(source, violation_count):
    assert len(find_python_violations(source)) == violation_count
