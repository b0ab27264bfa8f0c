"""Draw the README's images from the demo: python docs/make_images.py"""

from pathlib import Path

import chromlineage
from chromlineage.plotting.canvas import Canvas
from chromlineage.plotting.figure import Figure

IMAGES = Path(__file__).parent / "images"


def concatenate_figures(*figures: Figure) -> Figure:
    canvas = Canvas()
    for figure in figures:
        canvas.draw_figure(figure, max(canvas.right + 8, 0), 0)
    return canvas.to_figure()


if __name__ == "__main__":
    report = chromlineage.demo()["report"]
    figures, group = report.figures, report.group_figures("L1")
    IMAGES.mkdir(exist_ok=True)
    figures["branches"].save(IMAGES / "branches.svg")
    concatenate_figures(figures["cell_clusters"], figures["coclusters"]).save(IMAGES / "clusters.svg")
    concatenate_figures(group["openness_tree"], group["violins"]).save(IMAGES / "group.svg")
