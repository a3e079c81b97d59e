"""Draws docs/speed.svg from the table of kernels in docs/performance.md. It needs Matplotlib."""

import re
from pathlib import Path

import matplotlib.pyplot as plt

DOCS = Path(__file__).resolve().parents[1] / "docs"


def main() -> None:
    table = (DOCS / "performance.md").read_text().split("| Kernel | Checked | Unchecked |")[1].split("\n\n")[0]
    names, *columns = zip(*re.findall(r"\| (.+) \| ([\d.]+) \| ([\d.]+) \|", table), strict=True)
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "simgpu", "font.family": "sans-serif"})
    figure, panels = plt.subplots(1, 2, figsize=(9, 3.4), sharey=True, layout="constrained")
    titles = ("Every check on: speed over Oclgrind's", "No checks: speed over PoCL's")
    for panel, column, title in zip(panels, columns, titles, strict=True):
        bars = panel.barh(names, list(map(float, column)), color=["#4878a8"] * (len(names) - 1) + ["#d08030"])
        panel.bar_label(bars, column, padding=3)
        panel.set_title(title, fontsize=11)
        panel.margins(x=0.12)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].invert_yaxis()
    panels[1].axvline(1, color="gray", linestyle=":", zorder=0)
    figure.savefig(DOCS / "speed.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
