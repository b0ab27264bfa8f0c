"""Louvain community detection on a graph of patterns, with NetworKit or python-louvain."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from chromlineage.analyses.locus_cluster.graph import PairTests
from chromlineage.analyses.locus_cluster.spec import LocusClusterParameters
from chromlineage.core.arrays import BoolArray, IntArray
from chromlineage.core.grouping import NO_GROUP

_MIN_SAMPLED_LOCI = 6  # fewer sampled loci are not a cluster, however many loci each represents


@dataclass(frozen=True, eq=False)
class GraphClusters:
    """The clustering of the graph at one FDR. Fractions are of the loci in the graph."""

    fdr: float
    p_cutoff: float
    connected_fraction: float
    clustered_fraction: float
    labels: IntArray  # for each node; NO_GROUP outside the large clusters

    @property
    def cluster_count(self) -> int:
        return int(self.labels.max()) + 1


def cluster_graph(
    pair_tests: PairTests,
    fdr: float,
    candidate_count: int,
    parameters: LocusClusterParameters,
    seed: int,
    max_edges: float = math.inf,
) -> GraphClusters:
    """Build the graph at `fdr`, detect communities, and discard the small ones.

    The nodes are a sample of `candidate_count` loci. If there are more than `max_edges` edges, the nodes are subsampled
    further, and the labels refer to that subsample.
    """
    cutoff = pair_tests.find_p_cutoff(fdr)
    adjacency, weights = pair_tests.build_adjacency(cutoff), pair_tests.rows.weights
    is_connected = np.asarray(adjacency.any(axis=1))
    connected_fraction = weights[is_connected].sum() / weights.sum()
    if (edge_count := np.count_nonzero(adjacency) / 2) > max_edges:
        is_sampled = np.random.default_rng(seed).random(len(adjacency)) < math.sqrt(max_edges / edge_count)
        adjacency, weights, is_connected = (
            adjacency[is_sampled].compress(is_sampled, axis=1),
            weights[is_sampled],
            is_connected[is_sampled],
        )
    graph = build_pattern_graph(adjacency, weights)
    community_labels = detect_communities(graph, engine=parameters.engine, resolution=parameters.resolution, seed=seed)
    sizes, min_size = np.bincount(community_labels, weights * is_connected), parameters.min_cluster_size
    min_sampled_size = max(min_size * weights.sum() / candidate_count, min(min_size, _MIN_SAMPLED_LOCI))
    is_large = sizes >= min_sampled_size
    labels = np.where(is_large[community_labels], is_large.cumsum()[community_labels] - 1, NO_GROUP)
    return GraphClusters(fdr, cutoff, connected_fraction, sizes[is_large].sum() / weights.sum(), labels)


def build_pattern_graph(adjacency: BoolArray, weights: IntArray) -> Any:
    """Return a sparse adjacency matrix that counts the edges between the loci of two patterns.

    Edges within a pattern count twice on the diagonal, so modularity equals that of the graph of loci.
    """
    degrees, locus_counts = np.count_nonzero(adjacency, axis=1), weights.astype(np.float64)
    nodes = np.arange(len(adjacency), dtype=np.int32)
    rows = nodes.repeat(degrees)
    columns = np.flatnonzero(adjacency).astype(np.int32) - rows * len(adjacency)
    edge_weights = locus_counts.repeat(degrees) * (locus_counts.take(columns) - (rows == columns))
    return sparse.csr_matrix((edge_weights, columns, np.r_[0, degrees.cumsum()]), adjacency.shape)


def detect_communities(graph: Any, *, engine: str, resolution: float, seed: int) -> IntArray:
    """Return the community label of each node."""
    if not graph.nnz:
        return np.arange(graph.shape[0])
    adjacency = graph - sparse.diags(graph.diagonal() / 2)  # both libraries count a self-loop twice
    if engine == "python-louvain":
        import community
        import networkx as nx

        network = nx.from_scipy_sparse_array(adjacency)
        partition = community.best_partition(network, resolution=resolution, random_state=seed % 2**32)
        return np.array([partition[node] for node in range(graph.shape[0])])
    import networkit

    edges = sparse.triu(adjacency)
    endpoints = edges.row.astype(np.uint64), edges.col.astype(np.uint64)
    network = networkit.GraphFromCoo((edges.data, endpoints), n=graph.shape[0], weighted=True)
    # The sequential mode is deterministic; the parallel modes depend on the thread schedule.
    labels = networkit.community.PLM(network, gamma=resolution, par="none").run().getPartition().getVector()
    return np.unique(labels, return_inverse=True)[1]
