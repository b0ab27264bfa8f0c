"""Aggregate fragments with SnapATAC2, in its separate environment: python snapatac2_job.py DIRECTORY"""

import os
import sys
import time

import pandas as pd
import scanpy
import snapatac2

os.chdir(sys.argv[1])
cell_types = pd.read_csv("cells.tsv", sep="\t", index_col=0)["cell_type"]
# A built-in genome would download its chromosome sizes.
chromosome_sizes = dict.fromkeys(pd.read_csv("loci.bed", sep="\t", header=None)[0], 250_000_000)
start_times = time.perf_counter(), time.process_time()
fragments = snapatac2.pp.import_fragments(
    "fragments.tsv.gz", chromosome_sizes, min_num_fragments=0, sorted_by_barcode=False
)
fragment_counts = snapatac2.pp.make_peak_matrix(fragments, peak_file="loci.bed", counting_strategy="fragment")
sums = snapatac2.tl.aggregate_X(fragment_counts, groupby=cell_types[fragment_counts.obs_names].tolist())
seconds = time.perf_counter() - start_times[0], time.process_time() - start_times[1]
sums.to_df().T.to_csv("peer_fragments.tsv", sep="\t")
pd.Series(seconds).to_csv("peer_seconds.txt", index=False, header=False)

insertion_counts = snapatac2.pp.make_peak_matrix(fragments, peak_file="loci.bed", counting_strategy="insertion")
insertion_counts.obs["cell_type"] = cell_types[insertion_counts.obs_names].astype("category")
scanpy.get.aggregate(insertion_counts, "cell_type", "sum").to_df("sum").T.to_csv("peer_insertions.tsv", sep="\t")
scanpy.write("by_scanpy.h5ad", insertion_counts)
# SnapATAC2's backed files use a different compression from scanpy's.
backed_counts = snapatac2.pp.make_peak_matrix(
    fragments, peak_file="loci.bed", counting_strategy="insertion", file="by_peer.h5ad"
)
backed_counts.obs["cell_type"] = cell_types[backed_counts.obs_names].tolist()
backed_counts.close()
