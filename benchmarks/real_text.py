"""Scores real sentences, whose spans with digits have model-labelled readings in the folder labels."""

import csv
import gzip
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import textnorm
from benchmarks.measuring import corpora_parser

LABELS = Path(__file__).parent / "labels"
PARTS = ("lt-tuning", "lt-unread", "lt-flores", "pl-unread", "ru-unread", "lv-unread")
_SOURCES = {
    "alksnis": "spoken/lt/alksnis/sentences.txt",
    "flores": "text/lt/flores.txt.gz",
    "leipzig": "text/lt/leipzig-web.txt.gz",
    "ntrex": "text/ntrex/{lang}.txt",
}


class LabelledSpan(NamedTuple):
    """`readings` is a regular expression for the acceptable words, in lower case and with single spaces."""

    start: int
    end: int
    readings: str


def sentences(corpora: Path, part: str) -> Iterator[tuple[str, list[LabelledSpan]]]:
    spans: dict[str, dict[int, list[LabelledSpan]]] = defaultdict(lambda: defaultdict(list))
    with (LABELS / f"{part}.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            span = LabelledSpan(int(row["start"]), int(row["end"]), row["readings"])
            spans[row["source"]][int(row["line"])].append(span)
    for source, by_line in spans.items():
        path = corpora / _SOURCES[source].format(lang=part[:2])
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
            lines = file.read().split("\n")
        yield from ((lines[number - 1], found) for number, found in by_line.items())


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).lower()))


def misread(text: str, edits: Sequence[textnorm.Edit], spans: list[LabelledSpan]) -> Iterator[tuple[str, str]]:
    """Yields each wrong span with what it became. Where an edit takes in words beside a span, those are not judged."""
    for start, end, readings in spans:
        touching = [edit for edit in edits if edit.start < end and edit.end > start]
        first, last = min([start, *(edit.start for edit in touching)]), max([end, *(edit.end for edit in touching)])
        spoken, position = "", first
        for edit in touching:
            spoken, position = spoken + text[position : edit.start] + edit.replacement, edit.end
        spoken += text[position:last]
        before, after = "(.* )?" * bool(_words(text[first:start])), "( .*)?" * bool(_words(text[end:last]))
        if not re.fullmatch(f"{before}(?:{readings}){after}", _words(spoken)):
            yield text[start:end], spoken


def errors(corpora: Path, part: str) -> list[list[tuple[str, str]]]:
    """Returns the wrong spans of each sentence."""
    stage = textnorm.load(part[:2])
    return [list(misread(text, stage.analyze(text).edits, spans)) for text, spans in sentences(corpora, part)]


def rows(corpora: Path) -> Iterator[list[str]]:
    yield ["language", "part", "lines", "% of lines right"]
    for part in PARTS:
        found = errors(corpora, part)
        yield [*part.split("-"), str(len(found)), f"{100 * found.count([]) / len(found):.1f}"]


def main() -> None:
    parser = corpora_parser(__doc__)
    parser.add_argument("--errors", action="store_true", help="list the errors of the tuning part")
    arguments = parser.parse_args()
    for part in PARTS:
        found = errors(arguments.corpora, part)
        print(f"{part}: {found.count([]) / len(found):.1%} of {len(found)} lines right")
        if arguments.errors and part.endswith("tuning"):
            print(*(f"  {written} → {spoken}" for line in found for written, spoken in line), sep="\n")


if __name__ == "__main__":
    main()
