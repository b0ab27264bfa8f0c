"""Size limits above which an input is rejected. docs/formats.md lists them."""

MAX_CELL_TYPES = 2_000
MAX_TREE_NODES = 5_000
MAX_LIST_LINES = 30_000  # in a sample sheet or an edge list
MAX_LOCI = 20_000_000
MAX_LINE_LENGTH = 1_000_000
MAX_SMALL_FILE = 200_000_000  # characters, for files that are read into memory: trees, motifs, gene sets
MAX_POSITION = 10**11
MAX_MOTIFS = 10_000
MAX_MOTIF_WIDTH = 100
MAX_STATES = 1_000  # distinct labels in a segmentation
MAX_SETS = 5_000  # groups that qda-rescue and summarize accept
MAX_PERMUTATIONS = 100_000
MAX_GRAPH_SIZE = 20_000  # distinct rows in the graph of locus-cluster, whose memory use is quadratic in them
MAX_RESAMPLES = 1_000
