"""Scores the tests of other normalizers. A file's odd rows are for tuning, and an input with no odd row is unread."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import textnorm
from benchmarks.measuring import corpora_parser
from textnorm.evaluation.matching import Matching

_MATCHING = Matching(("case", "punctuation", "spacing"))


class Tests(NamedTuple):
    """`options` are the conventions that the tests assume."""

    name: str
    lang: str
    file: str
    options: tuple[tuple[str, str], ...] = ()

    @property
    def task(self) -> str:
        return "written" if self.file.endswith("itn") else "spoken"


_EVERY_NUMBER = ("smallest", "0")
_HINDI = _EVERY_NUMBER, ("digits", "devanagari"), ("scales", "digits")
SETS = [
    *(Tests("NeMo", lang, "nemo/tn") for lang in ("es", "fr", "it", "pt", "zh", "ja", "hi")),
    *(Tests("NeMo", lang, "nemo/itn") for lang in ("es", "fr", "pt")),
    Tests("NeMo", "zh", "nemo/itn", (_EVERY_NUMBER,)),
    Tests("NeMo", "ja", "nemo/itn", (_EVERY_NUMBER, ("scales", "digits"))),
    Tests("NeMo", "hi", "nemo/itn", _HINDI),
    Tests("Proteno", "es", "proteno"),
    Tests("PaddleSpeech", "zh", "paddlespeech/tn"),
]


def _key(text: str) -> str:
    return _MATCHING.key(_MATCHING.forms([text])[0])


def halves(corpora: Path, tests: Tests, system: Callable[[str], str]) -> tuple[list[bool], list[bool]]:
    """Returns whether each unread input is right, and each other one. A repeated input has several right outputs."""
    lines = (corpora / "spoken" / tests.lang / f"{tests.file}.tsv").read_text(encoding="utf-8").splitlines()
    pairs = [line.split("\t")[-2:][:: -1 if tests.task == "written" else 1] for line in lines]
    right: dict[str, set[str]] = {}
    for source, expected in pairs:
        right.setdefault(source, set()).add(_key(expected))
    tuning = {source for source, _ in pairs[::2]}
    results = {source: _key(system(source)) in expected for source, expected in right.items()}
    return [results[each] for each in right if each not in tuning], [results[each] for each in tuning]


def rows(corpora: Path) -> Iterator[list[str]]:
    yield ["tests", "language", "task", "unread inputs", "% right, unread", "% right, tuning"]
    for tests in SETS:
        found = halves(corpora, tests, textnorm.load(tests.lang, tests.task, options=dict(tests.options)))
        shares = (f"{100 * sum(each) / len(each):.1f}" for each in found)
        yield [tests.name, tests.lang, tests.task, str(len(found[0])), *shares]


def main() -> None:
    """Sets wetext beside us on Chinese, for accuracy and for speed."""
    from wetext import Normalizer

    from benchmarks.measuring import describe_machine, seconds

    corpora = corpora_parser(__doc__).parse_args().corpora
    ours, theirs = textnorm.load("zh"), Normalizer(lang="zh", operator="tn").normalize
    for name, system in ("textnorm", ours), ("wetext", theirs):
        print(name, *(f"{sum(each)} of {len(each)}" for each in halves(corpora, SETS[-1], system)), sep=", ")
    news = (corpora / "text" / "ntrex" / "zh.txt").read_text(encoding="utf-8").splitlines()
    peer = seconds(lambda: list(map(theirs, news)))
    print(f"{describe_machine()}; wetext reads {len(news) / peer:,.0f} lines a second")
    for name, job in ("a call a line", lambda: list(map(ours, news))), ("batch", lambda: ours.batch(news)):
        print(f"{name}: {peer / min(seconds(job) for _ in range(5)):,.0f} times wetext")


if __name__ == "__main__":
    main()
