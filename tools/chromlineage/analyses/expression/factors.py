"""The transcription factors that could bind an enriched motif, and their expression where its group is open."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd

from chromlineage.analyses.enrichment.group_matrix import round_statistic
from chromlineage.analyses.expression.contrasts import ExpressionContrast
from chromlineage.analyses.expression.scaling import MIN_EXPRESSED_LEVEL
from chromlineage.analyses.expression.spec import FACTORS
from chromlineage.stats.multiple_testing import DEFAULT_FDR

# Members of a family have a common prefix: GATA1 and GATA2, NKX2-1 and NKX2-5, CEBPA and CEBPB.
_NUMBERED_FAMILY_PATTERN = re.compile(r"(.*[a-z].*?)(?<!\d)\d{1,2}")
_LETTERED_FAMILY_PATTERN = re.compile(r"(cebp|mef2|tfap2|stat5|maf|jun|ror|rar|rxr|esrr|ppar|nfy)[a-gk]?")
# These are numbered in order of discovery and bind dissimilar sites; ROR1 and MAF1 bind none.
_NO_FAMILY_PATTERN = re.compile(r"z(?!ic|eb)|tcf|prdm|thap|(ror|maf)\d")
# Protein names, as in HOMER's library and the literature, that differ from the gene symbol.
_ALIASES = {"pu.1": "spi1", "e2a": "tcf3", "heb": "tcf12", "scl": "tal1", "tbet": "tbx21", "eklf": "klf1"}


class TranscriptionFactorIndex:
    """Maps a motif name to rows of `measured_genes`. `annotated_genes` has the names of all genes."""

    def __init__(self, measured_genes: Sequence[str], annotated_genes: Iterable[str]) -> None:
        self.row_by_name = {name.casefold(): row for row, name in enumerate(measured_genes)}
        self.gene_names = self.row_by_name.keys() | {name.casefold() for name in annotated_genes}
        self.rows_by_family = defaultdict(list)
        for name, row in self.row_by_name.items():
            self.rows_by_family[_get_family_name(name)].append(row)

    def find_factors(self, motif_name: str) -> dict[int, bool]:
        """Map the row of each candidate factor to whether `motif_name` names it (True) or only its family (False)."""
        is_named_by_row: dict[int, bool] = {}
        for name in self._iter_factor_names(motif_name.casefold()):
            is_named_by_row = (
                dict.fromkeys(self.rows_by_family.get(_get_family_name(name), ()), False) | is_named_by_row
            )
            is_named_by_row |= {self.row_by_name[name]: True} if name in self.row_by_name else {}
        return is_named_by_row

    def _iter_factor_names(self, motif_name: str) -> Iterable[str]:
        """Yield two names for `GATA1::TAL1` or `EWSR1-FLI1`, one for `NKX2-5`, `Ebf1+M3690_1.02` or `EBF1(var.2)`."""
        for part in re.split(r"[:/,]+", motif_name):
            token = re.split(r"[+_( ]", part.lstrip("( "))[0]
            token = re.sub(r"^(nkx\d)\.", r"\1-", token)
            for name in [token] if token in self.gene_names else token.split("-"):
                yield _ALIASES.get(name) or (name if name in self.gene_names else name.partition(".")[0])


def _get_family_name(name: str) -> str:
    match = _LETTERED_FAMILY_PATTERN.fullmatch(name) or _NUMBERED_FAMILY_PATTERN.fullmatch(name)
    return match[1] if match and not _NO_FAMILY_PATTERN.match(name) else name


def rank_transcription_factors(
    motif_tests: pd.DataFrame,
    factor_index: TranscriptionFactorIndex,
    contrasts: Mapping[str, ExpressionContrast],
    log_expression: pd.DataFrame,
) -> pd.DataFrame:
    """Rank each group's factors, the expressed first, by concordance score. `motif_tests` has group, motif and q."""
    find_factors = cache(factor_index.find_factors)
    best_motifs: dict[str, dict[int, tuple[bool, float, str]]] = defaultdict(dict)
    for group, motif_name, q in motif_tests[motif_tests["q"] < DEFAULT_FDR].itertuples(index=False):
        for row, is_named in find_factors(motif_name).items():
            candidate = not is_named, float(f"{q:.10g}"), motif_name  # q at the precision of a saved table
            best_motifs[group][row] = min(candidate, best_motifs[group].get(row, candidate))
    tables, expression_values = [], log_expression.to_numpy()
    for group, contrast in contrasts.items():
        if best_motifs[group] and contrast.is_open.any():
            rows = sorted(best_motifs[group])
            is_family_only, q_values, motif_names = map(np.array, zip(*map(best_motifs[group].get, rows), strict=True))
            concordance = contrast.compute_concordance(expression_values[rows])
            is_expressed = concordance.open_mean >= MIN_EXPRESSED_LEVEL
            label_columns = group, log_expression.index[rows], motif_names, q_values, ~is_family_only
            statistic_columns = (
                round_statistic(concordance.open_mean),
                is_expressed,
                round_statistic(concordance.log2_fold_change),
                round_statistic(concordance.correlation),
                concordance.is_concordant & is_expressed,
            )
            table = pd.DataFrame(dict(zip(FACTORS.column_names, (*label_columns, *statistic_columns), strict=True)))
            tables.append(table.iloc[np.lexsort((-concordance.open_mean, -concordance.score, ~is_expressed))])
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=FACTORS.column_names)
