"""The step table, in the order in which `run` executes it.

The Nextflow workflow and the connections of the Galaxy workflows are generated from it. A reference is one of:

- `option.NAME`: an input or a parameter of `run`, as the user passed it;
- `study.NAME`: an input after `check` has read it, or a selection of the samples (see `study.py`);
- `STEP.NAME`: an output of an earlier step, named like the field of its result.

A step also receives each parameter of `run` that its tool has.
"""

from chromlineage.analyses.check.spec import StudySources
from chromlineage.core.spec.options import get_spec_inputs
from chromlineage.pipeline.wiring import (
    AnyOf,
    CountExceeds,
    EarlierResults,
    FirstOf,
    HasOutput,
    If,
    Inputs,
    Not,
    ParameterOverride,
    Step,
)

# Result fields that are not declared outputs, and the output file that Nextflow and Galaxy pass instead.
OUTPUT_FILES = {
    "branches.groups": "changes.tsv",
    "compare.groups": "differences.tsv",
    "compare.branch_groups": "changes.tsv",
}

LOCI = FirstOf("study.loci", "master-list.loci")
CALLS = FirstOf("binarize.calls", "study.calls", "levels.calls")
TREE = FirstOf("infer-tree.tree", "study.tree")
SIGNAL = FirstOf("study.signal", If("study.signal_samples", "quantify.signal"))
STATES = FirstOf("study.states", If("study.state_samples", "quantify.states"))
MEASURED_SAMPLE_SIGNAL = If("study.signal_samples", FirstOf("quantify.sample_signal", "quantify.signal"))
CLUSTERING_LEVELS = If("option.comparable", "levels.levels")
INDEX_SETS = FirstOf("qda-rescue.groups", "snapshot-index.groups")
RESCUED_LOCI = If(HasOutput("qda-rescue", "rescued_loci.tsv"), "qda-rescue.rescued_loci")

SUMMARIZE_INPUTS: Inputs = {"calls": CALLS, "signal": FirstOf(SIGNAL, "levels.signal"), "states": STATES}
ENRICHMENT_INPUTS: Inputs = {
    "calls": CALLS,
    "hits": "motif-scan.hits",
    # The motifs are scanned once, so enrichment needs the sequence only to export it.
    "genome": If("option.export", "study.genome"),
    "sequences": If("option.export", "study.sequences"),
    "regions": "study.regions",
    "genes": "study.genes",
    "gene_sets": "study.gene_sets",
    "promoters": "study.promoters",
    "enhancers": "study.enhancers",
}
HAS_ANNOTATION = AnyOf("study.motifs", "study.regions", "study.genes", "option.export")
EXPRESSION_INPUTS: Inputs = {
    "calls": FirstOf("levels.calls", CALLS),
    "expression": "study.expression",
    "genes": "study.genes",
}

STEPS = (
    # Input validation, consensus peaks, calls and normalization
    Step("pseudobulk", inputs={"cells": "option.cells", "barcodes": "option.barcodes"}, when="option.cells"),
    Step(
        "check",
        inputs={
            **{option.name: f"option.{option.name}" for option in get_spec_inputs(StudySources)},
            "samples": FirstOf("pseudobulk.samples", "option.samples"),
            "counts": FirstOf("pseudobulk.matrix", "option.counts"),
        },
    ),
    Step(
        "master-list",
        inputs={"samples": "study.peak_samples", "blacklist": "study.blacklist", "chrom_sizes": "study.chrom_sizes"},
        when=Not("study.loci"),
    ),
    Step("binarize", inputs={"samples": "study.peak_samples", "loci": LOCI}, when="study.peak_samples"),
    Step("quantify", inputs={"samples": "study.samples", "loci": LOCI}, when="study.has_tracks"),
    Step(
        "levels",
        inputs={
            "samples": FirstOf("study.table_samples", "study.signal_samples", "study.peak_samples"),
            "loci": LOCI,
            "counts": "study.counts",
            "signal": If(Not("study.counts"), FirstOf("study.sample_signal", MEASURED_SAMPLE_SIGNAL)),
        },
        when=AnyOf("study.counts", "study.signal", "study.signal_samples", "study.peak_samples"),
    ),
    Step("infer-tree", inputs={"calls": CALLS, "levels": CLUSTERING_LEVELS}, when="option.root"),
    # Runs early, since it detects a genome of the wrong assembly.
    Step(
        "motif-scan",
        inputs={"loci": LOCI, "motifs": "study.motifs", "genome": "study.genome", "sequences": "study.sequences"},
        when="study.motifs",
    ),
    # Index sets and their rescue
    Step("snapshot-index", inputs={"calls": CALLS, "tree": TREE}),
    Step("qda-rescue", inputs={"calls": CALLS, "signal": SIGNAL, "groups": "snapshot-index.groups"}),
    Step("summarize-rescued", tool="summarize", inputs={"groups": RESCUED_LOCI, **SUMMARIZE_INPUTS}),
    Step(
        "enrichment-rescued",
        tool="enrichment",
        inputs={"groups": RESCUED_LOCI, **ENRICHMENT_INPUTS},
        when=HAS_ANNOTATION,
    ),
    Step("summarize-index-sets", tool="summarize", inputs={"groups": INDEX_SETS, **SUMMARIZE_INPUTS}),
    Step(
        "enrichment-index-sets",
        tool="enrichment",
        inputs={"groups": INDEX_SETS, **ENRICHMENT_INPUTS},
        when=HAS_ANNOTATION,
    ),
    # Differential accessibility along each branch
    Step(
        "branches",
        inputs={"calls": CALLS, "tree": TREE, "levels": "levels.levels", "genes": "study.genes"},
        # A tree that was inferred from these calls would pass any permutation test on them.
        parameters=[ParameterOverride("permutations", 0, when="option.root")],
    ),
    Step("summarize-branches", tool="summarize", inputs={"groups": "branches.groups", **SUMMARIZE_INPUTS}),
    Step(
        "enrichment-branches",
        tool="enrichment",
        inputs={"groups": "branches.groups", **ENRICHMENT_INPUTS},
        when=HAS_ANNOTATION,
    ),
    Step(
        "expression-branches",
        tool="expression",
        inputs={
            "groups": "branches.groups",
            "tree": TREE,
            "motif_tests": "enrichment-branches.motifs",
            **EXPRESSION_INPUTS,
        },
    ),
    # Differential accessibility between conditions
    Step(
        "compare",
        inputs={"levels": "levels.levels", "tree": TREE, "genes": "study.genes"},
        when=CountExceeds("levels", "conditions", threshold=1),
    ),
    Step("summarize-compare", tool="summarize", inputs={"groups": "compare.groups", "calls": CALLS}),
    Step(
        "enrichment-compare",
        tool="enrichment",
        inputs={"groups": "compare.groups", **ENRICHMENT_INPUTS},
        when=HAS_ANNOTATION,
    ),
    Step("summarize-compare-branches", tool="summarize", inputs={"groups": "compare.branch_groups", "calls": CALLS}),
    Step(
        "enrichment-compare-branches",
        tool="enrichment",
        inputs={"groups": "compare.branch_groups", **ENRICHMENT_INPUTS},
        when=HAS_ANNOTATION,
    ),
    # Clusters of loci and of cell types. The steps above produce nearly all output bytes, and these leave a core idle.
    Step("locus-cluster", inputs={"calls": CALLS, "tree": TREE, "levels": CLUSTERING_LEVELS}, starts_writing=True),
    Step("summarize", inputs={"groups": "locus-cluster.groups", **SUMMARIZE_INPUTS}),
    Step(
        "tree-cocluster",
        inputs={"calls": CALLS, "groups": "locus-cluster.groups", "tree": TREE, "levels": CLUSTERING_LEVELS},
        when=CountExceeds("locus-cluster", "groups", threshold=0),
    ),
    Step(
        "stability",
        inputs={
            "calls": CALLS,
            "groups": "locus-cluster.groups",
            "tree": TREE,
            "cell_clusters": "tree-cocluster.cell_clusters",
            "levels": CLUSTERING_LEVELS,
        },
        when="option.resamples",
    ),
    Step(
        "enrichment",
        inputs={"groups": "locus-cluster.groups", "coclusters": "tree-cocluster.accessibility", **ENRICHMENT_INPUTS},
        when=HAS_ANNOTATION,
    ),
    Step(
        "expression", inputs={"groups": "locus-cluster.groups", "motif_tests": "enrichment.motifs", **EXPRESSION_INPUTS}
    ),
    # Report and export
    Step(
        "report",
        inputs={
            "results": EarlierResults(),
            "calls": CALLS,
            "tree": TREE,
            "signal": If(Not("levels.signal"), SIGNAL),  # the normalized signal is among the results
            "states": STATES,
            "samples": If("option.profiles", "study.reference_samples"),
            "colors": "study.colors",
        },
        starts_writing=True,
    ),
    Step(
        "export-anndata",
        inputs={
            "calls": CALLS,
            "levels": "levels.levels",
            "groups": "locus-cluster.groups",
            "index_sets": INDEX_SETS,
            "changes": "branches.changes",
            "tree": TREE,
        },
        when="option.anndata",
    ),
)
