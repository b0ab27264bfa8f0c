"""Write test-data/: a small simulated study, and the matrices that the first pipeline steps compute from it."""

import gzip
from pathlib import Path

import numpy as np

import chromlineage
from bigfiles import encode_bigwig
from chromlineage.core.grouping import Grouping
from chromlineage.io.writing.output import save_file
from chromlineage.simulation.blood import simulate_blood_study
from make_cells import generate_single_cell_files

TEST_DATA_DIRECTORY = Path(__file__).resolve().parent.parent / "test-data"


def save_bigwig(path, bedgraph, sizes):
    rows = (line.split() for line in gzip.decompress(bedgraph).decode().splitlines())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        encode_bigwig(sizes, [(chrom, int(start), int(end), float(value)) for chrom, start, end, value in rows])
    )


def make_test_data(directory):
    study = simulate_blood_study(locus_count=1_540, seed=1)
    sizes = {chrom: int(size) for chrom, size in map(str.split, study["chrom.sizes"].decode().splitlines())}
    for sheet in ("samples.tsv", "knockout_samples.tsv"):
        study[sheet] = study[sheet].replace(r"\.bedGraph\.gz$", ".bw", regex=True)
    for name, content in study.items():
        if name.endswith(".bedGraph.gz"):  # most users have bigWigs, which the package itself cannot write
            save_bigwig(directory / name.replace(".bedGraph.gz", ".bw"), content, sizes)
        else:
            save_file(directory / name, content)
    sheet = directory / "samples.tsv"
    loci = chromlineage.master_list(sheet).loci
    tracks = chromlineage.quantify(sheet, loci)
    truth = study["truth/programmes.tsv"]
    # Loci are centered on peak summits, so each is near its simulated locus but not equal to it.
    true_rows = truth.loci.to_linear_positions(truth.loci.end).searchsorted(loci.to_linear_positions(loci.start))
    matrices = {
        "loci.bed": loci,
        "calls.tsv": chromlineage.binarize(sheet, loci).calls,
        "signal.tsv": tracks.signal,
        "states.tsv": tracks.states,
        "groups.tsv": Grouping(loci, truth.names, truth.codes[true_rows]),
    }
    for name, content in (matrices | generate_single_cell_files(loci, tracks.signal, np.random.default_rng(2))).items():
        save_file(directory / name, content)


if __name__ == "__main__":
    make_test_data(TEST_DATA_DIRECTORY)
