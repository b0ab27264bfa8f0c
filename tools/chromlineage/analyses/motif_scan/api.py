"""The `motif-scan` tool."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from chromlineage.analyses.motif_scan.result import MotifScanResult
from chromlineage.analyses.motif_scan.scan import scan_sequences
from chromlineage.analyses.motif_scan.spec import SINGLE_CHUNK, MotifScanParameters, MotifScanSpec, parse_chunk
from chromlineage.analyses.tool import tool
from chromlineage.core.errors import SettingError
from chromlineage.core.loci import Loci
from chromlineage.core.log import log
from chromlineage.core.motifs import LocusSequences, MotifHits, ScanConfiguration
from chromlineage.io.intervals.loci import read_loci
from chromlineage.io.parsing.text import PathLike
from chromlineage.io.sequence.fasta import read_sequences
from chromlineage.io.sequence.hits import HitsSource, compute_loci_fingerprint, read_hits
from chromlineage.io.sequence.motifs import MotifsSource, read_motifs


@tool(MotifScanSpec)
def motif_scan(options: MotifScanSpec) -> MotifScanResult:
    """Scan both strands of each locus for motif matches. Pass the result's `hits` to `enrichment`."""
    if options.motifs is not None and not options.parts:
        hits, _ = scan_loci(
            read_loci(options.loci), options.motifs, options.genome, options.sequences, options, options.chunk
        )
    elif (
        options.parts and not (options.motifs or options.genome or options.sequences) and options.chunk == SINGLE_CHUNK
    ):
        hits = load_saved_hits(options.parts, read_loci(options.loci), options)
    else:
        raise SettingError("give either --motifs with --genome or --sequences to scan, or only --parts to merge chunks")
    motif_table = pd.DataFrame(
        [(motif.id, motif.name, len(motif.probabilities)) for motif in hits.scan.motifs],
        columns=["motif_id", "motif_name", "width"],
    )
    motif_table["loci"] = np.bincount(hits.matches.indices, minlength=len(motif_table))
    counts = {"loci": len(hits.loci), "motifs": len(motif_table), "hits": hits.matches.nnz}
    counts |= {"bases": hits.bases.sum(), "loci_without_sequence": np.count_nonzero(hits.bases == 0)}
    log.info("motif-scan: {hits:,} hits of {motifs:,} motifs in {loci:,} loci".format(**counts))
    return MotifScanResult(hits=hits, motifs=motif_table, counts=counts, parameters=get_scan_parameters(hits))


def get_scan_parameters(hits: MotifHits) -> dict[str, object]:
    return {"motif_p": hits.scan.p, "background_gc": hits.scan.background_gc}


def load_saved_hits(
    sources: HitsSource | Sequence[HitsSource], loci: Loci, parameters: MotifScanParameters
) -> MotifHits:
    """Read saved hits. A non-default value in `parameters` that differs from the saved one is an error, not ignored."""
    hits = read_hits(sources, loci)
    for name, saved_value in get_scan_parameters(hits).items():
        if getattr(parameters, name) not in (saved_value, getattr(MotifScanParameters, name)):
            raise SettingError(
                f"the hits were scanned with {name} = {saved_value}, not {getattr(parameters, name)}; "
                "scan again to change it"
            )
    return hits


def scan_loci(
    loci: Loci,
    motifs: MotifsSource,
    genome: PathLike | None,
    sequences: PathLike | None,
    parameters: MotifScanParameters,
    chunk: str = SINGLE_CHUNK,
) -> tuple[MotifHits, LocusSequences]:
    """Scan one `chunk` of `loci`: a contiguous range in genome order, whose rows keep the order of `loci`."""
    p, background_gc = parameters.motif_p, parameters.background_gc
    chunk_number, chunk_count = parse_chunk(chunk)
    rows = np.sort(np.array_split(loci.get_genome_order(), chunk_count)[chunk_number - 1])
    motif_library = read_motifs(motifs)
    locus_sequences = read_sequences(loci, genome, sequences, rows)
    scan_metadata = ScanConfiguration(
        motif_library, p, background_gc, compute_loci_fingerprint(loci), locus_sequences.fingerprint, chunk_count
    )
    scanned_loci = loci if chunk_count == 1 else loci.take(rows)
    return (
        MotifHits(
            scanned_loci,
            *scan_sequences(locus_sequences.nucleotides, motif_library, p, background_gc),
            scan_metadata,
            chunk_number,
        ),
        locus_sequences,
    )
