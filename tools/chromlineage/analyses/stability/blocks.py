"""Block subsampling of loci. Neighboring loci are not independent, so they are sampled together."""

import numpy as np

from chromlineage.core.arrays import BoolArray, IntArray
from chromlineage.core.loci import Loci

MAX_BLOCK_LENGTH = 1_000_000  # about one topologically associating domain
MIN_BLOCK_COUNT = 100  # so that the halves have similar sizes and vary between splits


def assign_genomic_blocks(loci: Loci) -> tuple[IntArray, int]:
    """Return each locus's block index, and the block length: 1 Mb, halved until there are `MIN_BLOCK_COUNT` blocks."""
    length = MAX_BLOCK_LENGTH
    while True:
        blocks = np.unique(loci.to_linear_positions(loci.start // length), return_inverse=True)[1]
        if blocks.max() + 1 >= MIN_BLOCK_COUNT or length == 1:
            return blocks, length
        length //= 2


def sample_half_of_blocks(blocks: IntArray, rng: np.random.Generator) -> BoolArray:
    """Return a mask of the loci in a random half of the blocks."""
    is_selected: BoolArray = rng.permutation(blocks.max() + 1) % 2 == 0
    return is_selected[blocks]
