"""Runs every text stage over generated strings: python -m fuzz.strings [COUNT]

They come from all planes, with lone surrogates and long runs of marks and digits. Models, which are a thousand times
slower than grammars, get a share of them.
"""

import random
import sys
import time
import warnings
from collections.abc import Iterator
from typing import Any

import textnorm
from fuzz.targets import SAMPLES
from textnorm import catalog

_RANGES = [(0, 0x80), (0x20, 0x7F), (0x80, 0x250), (0x300, 0x370), (0x600, 0x700), (0x900, 0xE80), (0x1200, 0x1380)]
_RANGES += [(0x2000, 0x2070), (0xD800, 0xE000), (0xFB00, 0x10000), (0, 0x110000)]
_RUNS = ["\u0301", "\u094d", "\u0e48", "\u200d", "7", "१", "1,", "A"]
_PIECES = [
    *"1 12.5 2013 m. dr. $ % - : / ( ) V600E c. del > vnd ſ tumour twenty du ที่ @ www.".split(),
    " ",
    " ",
    "\n",
    "\r",
]
_ANALYZED = 50  # every so many also have their edits checked


def strings(count: int, seed: int = 0) -> list[str]:
    rng = random.Random(seed)

    def piece() -> str:
        kind = rng.random()
        if kind < 0.001:
            return rng.choice(_RUNS) * rng.randrange(1500)
        bounds = rng.choice(_RANGES)
        return (
            rng.choice(_PIECES)
            if kind < 0.5
            else "".join(chr(rng.randrange(*bounds)) for _ in range(rng.randint(1, 4)))
        )

    return ["".join(piece() for _ in range(rng.randrange(8))) for _ in range(count)]


def stages() -> Iterator[tuple[dict[str, Any], int]]:
    """The settings of each, and one in how many strings it gets."""
    for lang, task in (key for key in catalog.tables(plugins=False) if key[1] != catalog.VALUES_TASK):
        yield {"lang": None if lang == catalog.ANY_LANGUAGE else lang, "task": task}, 1
    yield {"model": SAMPLES / "terms.v1"}, 1
    yield {"model": SAMPLES / "terms.v1", "options": {"mode": "text"}}, 1
    yield {"model": SAMPLES / "model.v1"}, 20
    yield from (({"model": name}, 200) for name in catalog.models())


def check(stage: textnorm.TextStage, texts: list[str]) -> None:
    """Nothing raises, the lines stay as many, and the edits give the text."""
    with warnings.catch_warnings(action="ignore"):
        results = stage.batch(texts)
        analyses = stage.analyze_batch(texts[::_ANALYZED])
    for source, result in zip(texts, results, strict=True):
        assert source is result or (source.count("\n"), source.count("\r")) == (
            result.count("\n"),
            result.count("\r"),
        ), ascii(source)
    for analysis, result in zip(analyses, results[::_ANALYZED], strict=True):
        changes = [(edit.start, edit.end, edit.replacement, "", "") for edit in analysis.edits]
        assert textnorm.Analysis.from_replacements(analysis.source, changes).text == result, ascii(analysis.source)


def main() -> None:
    texts = strings(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
    for settings, every in stages():
        started = time.perf_counter()
        check(textnorm.load(**settings), texts[::every])
        print(f"{settings}: {len(texts[::every]):,} strings, {time.perf_counter() - started:.1f} s", flush=True)


if __name__ == "__main__":
    main()
