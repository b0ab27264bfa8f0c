"""The `enrichment` tool."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from chromlineage.analyses.enrichment.annotation import (
    NearestTss,
    find_nearest_genes,
    tabulate_gene_tss,
    tabulate_group_annotation,
    tabulate_nearest_genes,
)
from chromlineage.analyses.enrichment.backgrounds import sample_matched_backgrounds, tabulate_backgrounds
from chromlineage.analyses.enrichment.coclusters_reader import read_coclusters
from chromlineage.analyses.enrichment.gene_sets import compute_gene_set_enrichment, encode_gene_sets
from chromlineage.analyses.enrichment.group_matrix import LocusSets, find_open_cell_types
from chromlineage.analyses.enrichment.motifs import compute_motif_enrichment, tabulate_top_motif_matrices
from chromlineage.analyses.enrichment.regions import compute_region_enrichment, find_bound_loci
from chromlineage.analyses.enrichment.result import EnrichmentResult
from chromlineage.analyses.enrichment.spec import EnrichmentSpec
from chromlineage.analyses.enrichment.variants import VariantOverlaps, find_variant_overlaps, tabulate_variants
from chromlineage.analyses.motif_scan.api import get_scan_parameters, load_saved_hits, scan_loci
from chromlineage.analyses.motif_scan.scan import compute_base_composition
from chromlineage.analyses.summarize.group_names import add_group_names
from chromlineage.analyses.tool import tool
from chromlineage.core.arrays import Array, BoolArray
from chromlineage.core.errors import InputError, SettingError, format_name_list
from chromlineage.core.loci import Loci, Variants
from chromlineage.core.log import log
from chromlineage.core.matrix import Matrix
from chromlineage.core.memberships import Memberships
from chromlineage.core.motifs import LocusSequences, MotifHits
from chromlineage.core.names import sort_naturally
from chromlineage.core.overlaps import flag_overlapping
from chromlineage.io.intervals.genes import GeneSetsSource, GenesSource, read_gene_sets, read_genes
from chromlineage.io.intervals.loci import check_chromosomes, require_coordinates
from chromlineage.io.intervals.peaks import PeaksSource
from chromlineage.io.intervals.regions import name_region_sets, read_regions
from chromlineage.io.parsing.table import Source, describe_source
from chromlineage.io.sequence.fasta import read_sequences
from chromlineage.io.tables.groups import read_memberships
from chromlineage.io.tables.matrix import read_calls
from chromlineage.io.writing.export import GroupExport
from chromlineage.stats.multiple_testing import DEFAULT_FDR


@tool(EnrichmentSpec)
def enrichment(options: EnrichmentSpec) -> EnrichmentResult:
    """Test each group of loci for motif, region set and gene set enrichment, against all loci of the calls.

    A locus may be in several `groups`, as in the `changes` of `branches`. `hits` are those of `motif_scan`, and
    `coclusters` is the `accessibility` table of `tree_cocluster`. `regions` and `gene_sets` may be dicts by name.
    `seed` affects only the sampling of the exported backgrounds.
    """
    region_sources = name_region_sets(options.regions)
    if options.motifs is not None and options.hits:
        raise SettingError("give either --motifs or --hits, not both")
    if options.genes is None and any(
        source is not None for source in (options.gene_sets, options.promoters, options.enhancers)
    ):
        raise SettingError("--gene-sets, --promoters and --enhancers require --genes")
    if (options.genome or options.sequences) and options.motifs is None and not (options.hits or options.export):
        raise SettingError("--genome and --sequences are only used with --motifs or --export; give one of these")
    if options.motifs is None and options.genes is None and not (options.hits or region_sources or options.export):
        raise SettingError("there is nothing to test: give --motifs, --hits, --regions, --genes or --export")

    calls = read_calls(options.calls)
    calls = calls.select_cell_types(sort_naturally(calls.cell_types))
    loci = calls.loci
    require_coordinates(loci, "Enrichment")
    groups = read_memberships(options.groups, loci)
    locus_sets = groups.members()
    if not locus_sets:
        log.warning("no locus has a group, so the per-group tables are empty")
    in_cocluster, is_open = _resolve_open_cell_types(calls, groups, options.coclusters)
    tables: dict[str, Any] = {}
    parameters: dict[str, object] = {}
    counts: dict[str, object] = {"loci": len(loci), "groups": len(locus_sets)}

    locus_weights, variant_overlaps = _read_locus_weights(region_sources, loci)
    if region_sources:
        tables["regions"], tables["region_cell_types"] = compute_region_enrichment(
            loci, locus_weights, locus_sets, is_open, calls.cell_types, matched=options.null == "matched"
        )
        parameters["region_test"] = "blocks" if options.null == "matched" else "hypergeometric"
        counts["bound_loci"] = {name: np.count_nonzero(weights) for name, weights in locus_weights.items()}

    nearest = None if options.genes is None else read_nearest_genes(options.genes, loci)
    if nearest is not None:
        overlap_masks = [
            None if source is None else flag_overlapping(loci, read_regions(source, loci))
            for source in (options.promoters, options.enhancers)
        ]
        tables |= {
            "nearest_genes": tabulate_nearest_genes(loci, nearest),
            "annotation": tabulate_group_annotation(locus_sets, nearest, *overlap_masks),
        }
        tables["gene_starts"] = tabulate_gene_tss(nearest.genes, loci)
        counts |= {"proximal_loci": nearest.is_proximal.sum(), "distal_loci": nearest.is_distal.sum()}
        if options.gene_sets is not None:
            tables["gene_sets"] = _test_gene_sets(options.gene_sets, nearest, locus_sets)
    if variant_overlaps:
        nearest_gene_names = None if nearest is None else tables["nearest_genes"]["gene"]
        tables["variants"] = tabulate_variants(loci, variant_overlaps, locus_sets, nearest_gene_names)

    hits, sequences = _load_hits_and_sequences(loci, options)
    if hits is not None:
        is_tested, parameters["motif_loci"] = _select_motif_loci(
            hits, nearest if options.motif_loci == "distal" else None
        )
        table = compute_motif_enrichment(
            hits, calls.values, locus_sets, in_cocluster, is_tested, matched=options.null == "matched"
        )
        tables |= {"motifs": table, "motif_matrices": tabulate_top_motif_matrices(table, hits.scan.motifs)}
        parameters |= get_scan_parameters(hits)
        counts |= {"motifs": len(hits.scan.motifs), "motif_loci": np.count_nonzero(is_tested)}

    tables = {name: add_group_names(table, groups.titles) for name, table in tables.items()}
    for name in [name for name in ("motifs", "regions", "gene_sets") if name in tables]:
        counts[f"enriched_{name}"] = enriched_count = int((tables[name]["q"] < DEFAULT_FDR).sum())
        log.info(
            "enrichment: %s pairs of groups and %s at q < %s",
            f"{enriched_count:,}",
            name.replace("_", " "),
            DEFAULT_FDR,
        )
    return EnrichmentResult(
        **tables,
        export=_build_export(loci, locus_sets, hits, sequences, options.seed) if options.export else None,
        hits=hits,
        counts=counts,
        parameters=parameters,
        inputs=[Path(source) for source in region_sources.values() if isinstance(source, str | os.PathLike)],
    )


def _resolve_open_cell_types(
    calls: Matrix, groups: Memberships, coclusters: Source | None
) -> tuple[BoolArray, BoolArray]:
    """Return two masks of groups × cell types: each group's co-cluster, and where the group is open.

    The first uses the calls for a group that `coclusters` lacks, and the second for every pair that it lacks, such as
    the cell types outside the tree.
    """
    is_open_by_calls = find_open_cell_types(calls.values, groups.members())
    if coclusters is None:
        return is_open_by_calls, is_open_by_calls
    is_listed, is_open = read_coclusters(coclusters, groups, calls.cell_types)
    return (
        np.where(is_listed.any(axis=1, keepdims=True), is_open, is_open_by_calls),
        np.where(is_listed, is_open, is_open_by_calls),
    )


def _read_locus_weights(
    region_sources: Mapping[str, PeaksSource], loci: Loci
) -> tuple[dict[str, Array], dict[str, VariantOverlaps]]:
    """Return per region set a mask of bound loci or their variant weights, and per variant set its overlaps."""
    locus_weights, variant_overlaps = {}, {}
    for name, source in region_sources.items():
        regions = read_regions(source, loci)
        if isinstance(regions, Variants):
            variant_overlaps[name] = find_variant_overlaps(loci, regions)
        locus_weights[name] = (
            variant_overlaps[name].compute_locus_weights(len(loci))
            if name in variant_overlaps
            else find_bound_loci(loci, regions)
        )
        if not locus_weights[name].any():
            log.warning("no locus overlaps the region set %r; is it from a different genome build?", name)
    return locus_weights, variant_overlaps


def read_nearest_genes(source: GenesSource, loci: Loci) -> NearestTss:
    genes = read_genes(source)
    check_chromosomes(genes.tss.chromosomes, loci.chromosomes, describe_source(source, "genes"))
    nearest = find_nearest_genes(loci, genes)
    if unassigned_count := np.count_nonzero(nearest.gene < 0):
        log.warning(
            "%s loci are on chromosomes without genes, so are neither proximal nor distal", f"{unassigned_count:,}"
        )
    return nearest


def _test_gene_sets(source: GeneSetsSource, nearest: NearestTss, locus_sets: LocusSets) -> pd.DataFrame:
    gene_sets = read_gene_sets(source)
    set_genes = {gene.casefold() for gene in set().union(*gene_sets.values())}
    annotated_genes = set_genes.intersection(map(str.casefold, nearest.names))
    mismatch_examples = (
        f"{format_name_list(sorted(set_genes - annotated_genes), 3)}; "
        f"the annotation has names like {format_name_list(nearest.names, 3)}"
    )
    if not annotated_genes:
        raise InputError(
            f"none of its genes is in the annotation: {mismatch_examples}", describe_source(source, "gene sets")
        )
    if 2 * len(annotated_genes) < len(set_genes):
        log.warning(
            "only %d of the %d genes in the gene sets are in the annotation, which lacks %s",
            len(annotated_genes),
            len(set_genes),
            mismatch_examples,
        )
    return compute_gene_set_enrichment(encode_gene_sets(gene_sets, nearest.names), nearest, locus_sets)


def _load_hits_and_sequences(loci: Loci, options: EnrichmentSpec) -> tuple[MotifHits | None, LocusSequences | None]:
    """Scan for or read the motif hits. The sequences are large, so they are returned only if `export` is set."""
    genome, sequences_path = options.genome, options.sequences
    if options.motifs is not None:
        scanned_hits, sequences = scan_loci(loci, options.motifs, genome, sequences_path, options)
        return scanned_hits, sequences if options.export else None
    loaded_hits = load_saved_hits(options.hits, loci, options) if options.hits else None
    return (
        loaded_hits,
        read_sequences(loci, genome, sequences_path) if options.export and (genome or sequences_path) else None,
    )


def _select_motif_loci(hits: MotifHits, nearest: NearestTss | None) -> tuple[BoolArray, str]:
    has_sequence = hits.bases > 0
    if not has_sequence.any():
        raise InputError("every locus has an empty or all-N sequence; is the FASTA from a different genome build?")
    if not has_sequence.all():
        log.warning(
            "%s loci have an empty or all-N sequence and are excluded from motif enrichment",
            f"{(~has_sequence).sum():,}",
        )
    if nearest is not None:
        if (is_distal := has_sequence & nearest.is_distal).any():
            log.info("Testing motifs in the %s distal loci", f"{is_distal.sum():,}")
            return is_distal, "distal"
        log.warning("no locus is distal, so motifs are tested in all loci")
    return has_sequence, "all"


def _build_export(
    loci: Loci, locus_sets: LocusSets, hits: MotifHits | None, sequences: LocusSequences | None, seed: int
) -> GroupExport:
    gc = (
        hits.gc
        if hits
        else compute_base_composition(sequences.nucleotides)[0]
        if sequences
        else np.full(len(loci), np.nan)
    )
    if not (hits or sequences):
        log.warning(
            "without --genome or --sequences, the exported backgrounds are matched for width but not GC content"
        )
    groups, backgrounds = sample_matched_backgrounds(loci, gc, locus_sets, seed)
    return GroupExport(loci, groups, backgrounds, tabulate_backgrounds(loci, gc, groups, backgrounds), sequences)
