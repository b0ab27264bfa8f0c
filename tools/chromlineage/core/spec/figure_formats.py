"""The file formats of figures."""

FIGURE_FORMATS = ("svg", "pdf", "png")
