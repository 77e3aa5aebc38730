"""The rows of every grammar's example files."""

from typing import NamedTuple

from tests.conftest import ROOT, read_rows


class Example(NamedTuple):
    lang: str
    task: str
    file: str
    source: str
    expected: str
    options: dict

    def __str__(self):
        return f"{self.lang} {self.task} {self.file}: {self.source}"


def _examples():
    for path in sorted(ROOT.glob("grammars/*/examples/*/*.tsv")):
        lang = path.parents[2].name.replace("_", "-")
        for row in read_rows(path)[1:]:
            source, expected, options = [*row, "", ""][:3]
            chosen = dict(option.split("=") for option in options.split())
            yield Example(lang, path.parent.name, path.stem, source, expected or source, chosen)


VALUES = [example for example in _examples() if example.task == "values"]
ALL = [example for example in _examples() if example.task != "values"]
PASSING = [example for example in ALL if example.file != "known_failures"]
