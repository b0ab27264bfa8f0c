"""A latent class model of the loci, so that cell types can be compared within each class.

A regulatory programme that opens in two sister cell types makes them look like parent and child. Conditioning on the
programme removes that similarity and leaves the inherited part. The classes form a mixture in which each cell type's
call depends on its parent's call, so they model the programmes and not the inheritance.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from chromlineage.analyses.infer_tree.spanning_tree import find_maximum_spanning_tree
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.lineage import NO_PARENT
from chromlineage.stats.kmeans import fit_kmeans

_TREE_UPDATE_COUNT = 3
_EM_ITERATIONS_PER_TREE = 6
_ELEMENTS_PER_CHUNK = 1 << 20


@dataclass(frozen=True, eq=False)
class TreeMixture:
    """A locus's log-probability in each class is linear in its calls and their products with the parents' calls."""

    parents: IntArray
    slopes: FloatArray
    intercepts: FloatArray

    @classmethod
    def from_responsibilities(cls, parents: IntArray, features: FloatArray, responsibilities: FloatArray) -> Self:
        class_sizes = responsibilities.sum(axis=1, dtype=float)[:, None]
        open_counts, both_open_counts = np.split((responsibilities @ features).astype(float), 2, axis=1)
        parent_open_counts = open_counts[:, parents] * (parents != NO_PARENT)
        p_if_parent_open = ((both_open_counts + 0.5) / (parent_open_counts + 1)).clip(1e-5, 1 - 1e-5)
        p_if_parent_closed = ((open_counts - both_open_counts + 0.5) / (class_sizes - parent_open_counts + 1)).clip(
            1e-5, 1 - 1e-5
        )
        main_effects = np.log(p_if_parent_closed / (1 - p_if_parent_closed))
        interactions = np.log(p_if_parent_open / (1 - p_if_parent_open)) - main_effects
        children = np.flatnonzero(parents != NO_PARENT)
        np.add.at(
            main_effects.T, parents[children], (np.log1p(-p_if_parent_open) - np.log1p(-p_if_parent_closed)).T[children]
        )
        intercepts = np.log1p(-p_if_parent_closed).sum(axis=1, keepdims=True) + np.log(
            (class_sizes + 0.1) / (class_sizes + 0.1).sum()
        )
        return cls(parents, np.c_[main_effects, interactions].astype(np.float32), intercepts.astype(np.float32))

    def compute_posteriors(self, features: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the class posteriors, shape (class_count, locus_count), and the log-likelihood of each locus."""
        log_joint = self.slopes @ features.T + self.intercepts
        max_log_joint = log_joint.max(axis=0)
        weight = np.exp(np.maximum(log_joint - max_log_joint, -40))  # smaller weights become denormal, which is slow
        total = weight.sum(axis=0)
        return weight / total, max_log_joint + np.log(total)

    def compute_mean_log_likelihood(self, calls: BoolArray) -> float:
        return float(self.compute_posteriors(_build_features(calls, self.parents))[1].mean(dtype=float))

    def sample_classes(self, calls: BoolArray, rng: np.random.Generator) -> IntArray:
        """Sample each locus's class from its posterior. The most probable class would bias the within-class counts."""
        chunk_size = _ELEMENTS_PER_CHUNK // calls.shape[1]
        chunks = (
            _build_features(calls[start : start + chunk_size], self.parents)
            for start in range(0, len(calls), chunk_size)
        )
        return np.concatenate([_sample_classes(self.compute_posteriors(chunk)[0], rng) for chunk in chunks])


def fit_mixture(calls: BoolArray, class_count: int, rng: np.random.Generator) -> TreeMixture:
    """Initialize by k-means, then alternate between updating the tree and fitting the classes by EM."""
    labels, _ = fit_kmeans(calls.astype(np.float32), class_count, seed=int(rng.integers(2**32)), max_iterations=4)
    responsibilities: FloatArray = (labels == np.arange(class_count)[:, None]).astype(np.float32)
    parents = np.full(calls.shape[1], NO_PARENT)
    for tree_iteration in range(_TREE_UPDATE_COUNT + 1):
        if tree_iteration:
            parents = find_maximum_spanning_tree(
                compute_association(count_cooccurrences(calls, _sample_classes(responsibilities, rng), class_count)), 0
            )
        features = _build_features(calls, parents)
        for _ in range(_EM_ITERATIONS_PER_TREE):
            mixture = TreeMixture.from_responsibilities(parents, features, responsibilities)
            responsibilities, _ = mixture.compute_posteriors(features)
    return mixture


def count_cooccurrences(calls: BoolArray, labels: IntArray, class_count: int) -> FloatArray:
    """Count per class the loci open in each pair of columns. An appended all-open column gives the marginal counts."""
    counts = np.empty((class_count, calls.shape[1] + 1, calls.shape[1] + 1), dtype=np.float32)
    for label in range(class_count):
        members = np.pad(calls[labels == label], ((0, 0), (0, 1)), constant_values=True).astype(np.float32)
        counts[label] = members.T @ members
    return counts


def compute_association(counts: FloatArray) -> FloatArray:
    """Return the log odds ratio of each pair of columns, as an inverse-variance weighted mean over the classes.

    Each ratio is scaled as in Bonett and Price's approximation of the tetrachoric correlation, which does not depend
    on the number of open loci in either column.
    """
    weighted_sum, weight_sum = np.zeros((2, counts.shape[1] - 1, counts.shape[1] - 1))
    for table in counts[counts[:, -1, -1] > 0]:
        class_size, open_counts, both_open = table[-1, -1], table[-1, :-1], table[:-1, :-1] + 0.5
        one_open = open_counts[:, None] - both_open + 1
        neither_open = class_size - open_counts[:, None] - open_counts + both_open
        open_fraction = (open_counts + 0.5) / (class_size + 1)
        skew = (open_fraction - 0.5) ** 2
        scale = (1 - np.abs(open_fraction[:, None] - open_fraction) / 5 - np.maximum(skew[:, None], skew)) / 2
        weight = 1 / (1 / both_open + 1 / one_open + 1 / one_open.T + 1 / neither_open)
        weighted_sum += weight * scale * np.log(both_open * neither_open / (one_open * one_open.T))
        weight_sum += weight
    return weighted_sum / weight_sum.clip(min=1e-9)


def _build_features(calls: BoolArray, parents: IntArray) -> FloatArray:
    return np.hstack([calls, calls & calls.take(parents, axis=1) & (parents != NO_PARENT)], dtype=np.float32)


def _sample_classes(responsibilities: FloatArray, rng: np.random.Generator) -> IntArray:
    uniform = rng.random(responsibilities.shape[1], dtype=np.float32)
    return (responsibilities[:-1].cumsum(axis=0) < uniform).sum(axis=0)
