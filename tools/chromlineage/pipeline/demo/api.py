"""The `demo` tool."""

import tempfile
from pathlib import Path
from typing import Any

from chromlineage.analyses.tool import tool
from chromlineage.io.writing.output import save_file
from chromlineage.pipeline.demo.result import DemoResult
from chromlineage.pipeline.demo.spec import DemoSpec
from chromlineage.pipeline.run.api import run
from chromlineage.simulation.blood import simulate_blood_study

_INPUT_FILES = {
    "samples": "knockout_samples.tsv",
    "tree": "tree.csv",
    "blacklist": "blacklist.bed",
    "chrom_sizes": "chrom.sizes",
    "motifs": "motifs.jaspar",
    "genome": "genome.fa.gz",
    "genes": "genes.gtf",
    "gene_sets": "gene_sets.gmt",
    "expression": "expression.tsv",
    "colors": "state_colors.txt",
}
_REGION_FILES = ("EBF_ChIP.narrowPeak", "red_cell_variants.vcf")


@tool(DemoSpec)
def demo(options: DemoSpec) -> DemoResult:
    """Simulate a blood lineage with about `size` loci and every input type, and run all steps on it."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory, study = Path(temporary_directory), {}
        for name, content in simulate_blood_study(options.size, options.seed).items():
            save_file(directory / name, content)
            study[name] = (directory / name).read_bytes()
        inputs: dict[str, Any] = {input_name: directory / name for input_name, name in _INPUT_FILES.items()}
        inputs["regions"] = [directory / name for name in _REGION_FILES]
        title = "A simulated blood lineage"
        result = run(**inputs, reference="wild_type", resamples=10, pdf=True, title=title, seed=options.seed)
    return DemoResult(
        calls=result.calls,
        tree=result.tree,
        steps=result.steps,
        skipped_steps=result.skipped_steps,
        _background_files=result._background_files,
        counts=result.counts,
        study=study,
    )
