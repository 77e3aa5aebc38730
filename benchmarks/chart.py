"""Draws docs/accuracy.svg from the tables in docs/measurements.md."""

from typing import Any

import matplotlib
from matplotlib.figure import Figure

from benchmarks.accuracy import PAGE

_COLOURS = ("#c9c9c9", "#8fb4d4", "#e0a458", "#1f5c99")


def _columns(name: str) -> dict[str, list[str]]:
    block = PAGE.read_text(encoding="utf-8").partition(f"<!-- {name} -->\n")[2].partition("<!-- /")[0]
    rows = [
        [cell.strip(" `") for cell in line.strip("|").split("|")] for line in block.splitlines() if "---" not in line
    ]
    return {column[0]: list(column[1:]) for column in zip(*rows, strict=True)}


def _bars(axes: Any, title: str, names: list[str], series: dict[str, list[str]], colours: tuple[str, ...]) -> None:
    width = 0.8 / len(series)
    for number, ((label, cells), colour) in enumerate(zip(series.items(), colours, strict=True)):
        places = [place - 0.4 + (number + 0.5) * width for place in range(len(names))]
        axes.bar(places, list(map(float, cells)), width, label=label, color=colour)
    axes.set(title=title, xticks=range(len(names)), xticklabels=names, ylim=(0, 115), yticks=range(0, 101, 20))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(ncols=4, frameon=False, loc="upper center", columnspacing=1)


def main() -> None:
    figure = Figure((11, 3.4), layout="constrained")
    left, right = figure.subplots(1, 2)
    columns = _columns("historical")
    shown = {name: columns[name] for name in ("as is", "grammar", "lookup", "wfst")}
    _bars(left, "Historical spelling: word accuracy, %", columns["corpus"], shown, _COLOURS)
    columns = _columns("lexical")
    shown = {name: columns[name] for name in ("lookup", "wfst")}
    _bars(right, "Social media: errors removed, %", columns["language"], shown, _COLOURS[2:])
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "textnorm"}):
        figure.savefig(PAGE.with_name("accuracy.svg"), metadata={"Date": None})


if __name__ == "__main__":
    main()
