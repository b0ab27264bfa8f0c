"""A tree layout in which no label overlaps another label or an edge.

Internal nodes are labeled too, so a standard dendrogram is unsuitable. The root is at the top, and each label is
to the right of its node. The children of a large subtree are placed side by side, as closely as their contours allow.
Small subtrees are stacked as indented lists. The size threshold is increased until the layout fits the page width.
"""

from dataclasses import dataclass

import numpy as np

from chromlineage.core.arrays import FloatArray
from chromlineage.core.lineage import Lineage

# Heights are in half rows. Children placed side by side start one half row lower, to fit their connecting line.
_ROW_HEIGHT, _LEVEL_HEIGHT = 2, 3


@dataclass(frozen=True, eq=False)
class TreeLayout:
    """The center of each node, and the SVG path of its incoming edge (empty for the root)."""

    x: FloatArray
    y: FloatArray
    edges: list[str]
    right: float


@dataclass(frozen=True, eq=False)
class _SubtreeContour:
    """The left and right extent of a subtree in each half row, relative to its root."""

    left: FloatArray
    right: FloatArray


def compute_tree_layout(
    lineage: Lineage, label_widths: FloatArray, radius: float, row_height: float, max_width: float
) -> TreeLayout:
    """Lay out `lineage`, stacking increasingly large subtrees until it fits `max_width` or is fully stacked."""
    subtree_sizes = np.ones(len(lineage), int)
    for node in range(len(lineage) - 1, 0, -1):
        subtree_sizes[lineage.parents[node]] += subtree_sizes[node]
    max_stacked_size = 1
    while True:
        layout = _TreeLayoutBuilder(
            lineage, subtree_sizes.tolist(), label_widths, radius, max_stacked_size
        ).build_layout(row_height)
        if layout.right <= max_width or max_stacked_size >= len(lineage):
            return layout
        max_stacked_size += 1 + max_stacked_size // 5


class _TreeLayoutBuilder:
    """Builds the layout in which subtrees of at most `max_stacked_size` nodes are stacked."""

    def __init__(
        self, lineage: Lineage, subtree_sizes: list[int], label_widths: FloatArray, radius: float, max_stacked_size: int
    ) -> None:
        self.lineage, self.subtree_sizes, self.radius, self.max_stacked_size = (
            lineage,
            subtree_sizes,
            radius,
            max_stacked_size,
        )
        self.indent, self.gap = radius + 5, min(2 * radius - 2, 11)
        # Offsets from the parent: of each node, and of the vertical line (trunk) that its edge branches from.
        self.x_offsets, self.trunk_offsets = np.zeros(len(lineage)), np.zeros(len(lineage))
        self.y_offsets = np.zeros(len(lineage), int)
        self.contours: dict[int, _SubtreeContour] = {}
        for node in reversed(range(len(lineage))):
            children_contour = (
                self._pack_columns(node)
                if subtree_sizes[node] > max_stacked_size
                else self._stack_children(lineage.children[node], _ROW_HEIGHT)
            )
            self.contours[node] = _SubtreeContour(
                np.r_[[-radius] * _ROW_HEIGHT, children_contour.left],
                np.r_[[radius + label_widths[node]] * _ROW_HEIGHT, children_contour.right],
            )

    def _stack_children(self, children: tuple[int, ...] | list[int], y_offset: int) -> _SubtreeContour:
        """Stack `children` vertically, indented from a trunk at x = 0. A single child is not indented."""
        indent = self.indent if len(children) > 1 else 0
        left: list[FloatArray] = [np.empty(0)]
        right: list[FloatArray] = [np.empty(0)]
        for child in sorted(children, key=self.subtree_sizes.__getitem__):
            contour = self.contours.pop(child)
            self.x_offsets[child], self.y_offsets[child] = indent, y_offset
            left.append(np.minimum(contour.left + indent, 0))
            right.append(contour.right + indent)
            y_offset += len(contour.left)
        return _SubtreeContour(np.concatenate(left), np.concatenate(right))

    def _pack_columns(self, node: int) -> _SubtreeContour:
        """Pack the children of `node` in adjacent columns: one per large subtree, and shared ones for the others."""
        columns = self._assign_columns(node)
        left, right, offsets = np.empty(0), np.empty(0), []
        for column in columns:
            contour = self._stack_children(column, _LEVEL_HEIGHT)
            common_height = min(len(right), len(contour.left))
            offset = (
                float((right[:common_height] - contour.left[:common_height]).max()) + self.gap if common_height else 0.0
            )
            left = np.r_[left, contour.left[common_height:] + offset]
            right = np.r_[contour.right + offset, right[len(contour.right) :]]
            offsets.append(offset)
        center = offsets[-1] / 2
        for column, offset in zip(columns, offsets, strict=True):
            self.x_offsets[column] += offset - center
            self.trunk_offsets[column] = offset - center
        return _SubtreeContour(np.r_[-center, left - center], np.r_[center, right - center])

    def _assign_columns(self, node: int) -> list[list[int]]:
        columns: list[list[int]] = []
        current_column: list[int] = []
        remaining_capacity = 0
        for child in self.lineage.children[node]:
            if self.subtree_sizes[child] > self.max_stacked_size:
                columns.append([child])
                continue
            if self.subtree_sizes[child] > remaining_capacity:
                remaining_capacity, current_column = self.max_stacked_size, []
                columns.append(current_column)
            current_column.append(child)
            remaining_capacity -= self.subtree_sizes[child]
        return columns

    def build_layout(self, row_height: float) -> TreeLayout:
        contour, parents = self.contours[0], self.lineage.parents
        x, y, edges = np.full(len(parents), -contour.left.min()), np.zeros(len(parents)), [""]
        for node, parent in enumerate(parents.tolist()[1:], start=1):
            x[node], y[node] = (
                x[parent] + self.x_offsets[node],
                y[parent] + self.y_offsets[node] * row_height / _ROW_HEIGHT,
            )
            elbow = (
                f"V{y[parent] + 0.75 * row_height:.1f}H{x[parent] + self.trunk_offsets[node]:.1f}"
                if self.trunk_offsets[node]
                else ""
            )
            edges.append(f"M{x[parent]:.1f} {y[parent]:.1f}{elbow}V{y[node]:.1f}H{x[node]:.1f}")
        return TreeLayout(x, y, edges, float(contour.right.max() - contour.left.min()))
