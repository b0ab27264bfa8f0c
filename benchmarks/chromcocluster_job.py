"""Run one chromcocluster job in the working directory, under that tool's Python 3.9 environment."""

import shutil
import sys

import pandas as pd
from chromcocluster.accessibility_matrix import accessibility_matrix
from chromcocluster.cocluster import cocluster

NARROWPEAK_COLUMNS = [0, 1, 2, 9, 8]


def build_call_matrix() -> None:
    study = accessibility_matrix("peaks", NARROWPEAK_COLUMNS)
    study.create_master_peak_list("master.bed")
    study.create_accessibility_matrix("master.bed", "matrix.csv", shutil.which("bedtools"))


def cluster_loci() -> None:
    cocluster("tree.csv", "matrix.csv").locus_cluster(outfile="locus_clusters.csv")


def cluster_cell_types() -> None:
    study = cocluster("tree.csv", "matrix.csv")
    groups = pd.read_csv("groups.csv", dtype=str)["group"]
    study.m_list = [study.m[(groups == name).to_numpy()] for name in groups.unique() if name != "."]
    study.cell_type_cluster(k=12, ntrails=1, outfile="cell_clusters.csv")


if __name__ == "__main__":
    {"calls": build_call_matrix, "locus_clusters": cluster_loci, "tree_start": cluster_cell_types}[sys.argv[1]]()
