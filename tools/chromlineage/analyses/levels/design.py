"""Which samples are replicates, and the least-squares fit of groups and batches at each locus."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.samples import Sample

Group = tuple[str, str]  # a cell type in a condition
_CELLS_PER_CHUNK = 1 << 17  # keeps the arrays of one chunk in the cache


class Design:
    """A level is the sum of an effect of the sample's group and one of its batch."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        keys = [(own.cell_type, own.condition) for own in samples]
        self.groups: dict[Group, int] = {key: code for code, key in enumerate(dict.fromkeys(keys))}
        self.group = np.array([self.groups[key] for key in keys])
        self.batch = np.unique([own.batch for own in samples], return_inverse=True)[1]
        self.sizes = np.bincount(self.group)
        self.batches = int(self.batch.max()) + 1
        self.by_group, self._by_batch = _summing(self.group), _summing(self.batch)
        self._by_cell = _summing(self.group * self.batches + self.batch, len(self.groups) * self.batches)

    def members(self, group: int) -> IntArray:
        return np.flatnonzero(self.group == group)

    def chunks(self, loci: int) -> list[slice]:
        widest = max(len(self.group), (len(self.groups) + self.batches) * self.batches if self.adjusts else 0)
        step = max(_CELLS_PER_CHUNK // widest, 64)
        return [slice(first, first + step) for first in range(0, loci, step)]

    @cached_property
    def _family(self) -> IntArray:
        """For each batch, the first one to which a chain of shared groups links it."""
        family = np.arange(self.batches)
        for group in range(len(self.groups)):
            linked = family[self.batch[self.members(group)]]
            family[np.isin(family, linked)] = linked.min()
        return family

    @cached_property
    def adjusts(self) -> bool:
        """Whether any batch can be told from the groups in it."""
        return len(np.unique(self._family)) < self.batches

    def is_confounded(self, one: int, other: int) -> bool:
        """Whether the difference between two groups cannot be told from that between their batches."""
        families = self._family[self.batch]
        return bool(families[self.group == one][0] != families[self.group == other][0])

    @cached_property
    def _anchor(self) -> FloatArray:
        """Added to the normal equations, this makes the effects of linked batches average zero over their samples."""
        sizes = np.bincount(self.batch) / np.bincount(self._family[self.batch])[self._family]
        anchor: FloatArray = np.outer(sizes, sizes) * (self._family[:, None] == self._family)
        return anchor

    def solve(self, response: FloatArray, weights: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Samples × loci in; groups × loci and batches × loci out. Groups are eliminated first, as they are many."""
        mass = self.by_group @ weights
        means = self.by_group @ (weights * response) / mass
        if not self.adjusts:
            return means, np.zeros((self.batches, response.shape[1]), response.dtype)
        cells = (self._by_cell @ weights).reshape(len(self.groups), self.batches, -1).astype(float)
        shares = cells / cells.sum(axis=1, keepdims=True)
        normal = -np.einsum("gal,gbl->abl", cells, shares) + self._anchor[..., None] * mass.mean(axis=0)
        normal[*np.diag_indices(self.batches)] += cells.sum(axis=0)
        excess = self._by_batch @ (weights * (response - means[self.group]))
        batch = np.linalg.solve(normal.T, excess.T[..., None])[..., 0].T
        return (means - np.einsum("gbl,bl->gl", shares, batch)).astype(response.dtype), batch.astype(response.dtype)

    @cached_property
    def _influence(self) -> tuple[FloatArray, FloatArray]:
        """How each sample, at equal weights, moves each group's and each batch's effect."""
        identity = np.eye(len(self.group))
        return self.solve(identity, np.ones_like(identity))

    @cached_property
    def freedom(self) -> FloatArray:
        """Each sample's share of the residual degrees of freedom: 0 for one without a replicate."""
        if (self.sizes == 1).all():
            return np.zeros(len(self.group), np.float32)
        on_group, on_batch = self._influence
        samples = np.arange(len(self.group))
        left: FloatArray = (
            (1 - on_group[self.group, samples] - on_batch[self.batch, samples]).round(6).astype(np.float32)
        )
        return left

    def inflation(self, contrast: dict[int, float]) -> float:
        """By how much having to estimate the batches multiplies the variance of a weighted sum of groups."""
        if not self.adjusts:
            return 1.0
        groups, weights = list(contrast), np.array(list(contrast.values()))
        return float(((weights @ self._influence[0][groups]) ** 2).sum() / (weights**2 / self.sizes[groups]).sum())


def _summing(codes: IntArray, size: int | None = None) -> Any:
    """A sparse matrix that sums the rows of each code. Unlike BLAS, it treats a locus alike wherever it stands."""
    entries = np.ones(len(codes), np.float32), (codes, np.arange(len(codes)))
    return csr_array(entries, shape=(size or codes.max() + 1, len(codes)))
