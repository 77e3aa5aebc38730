"""How far a stream lags behind news that arrives token by token, and what one feed costs."""

import re
from collections.abc import Callable, Iterator
from statistics import median
from time import process_time

import textnorm
from benchmarks.measuring import corpora_parser, describe_machine

_SHORT_LINE = {
    "en": "It was 5 km away, so we walked.",
    "lt": "Iki ten buvo 5 km, tad ėjome.",
    "de": "Es waren 5 km bis dahin.",
}


def tokens(text: str) -> list[str]:
    """Cuts a text roughly as a language model does."""
    return re.findall(r" ?\w{1,5}|.|\n", text)


def held_words(stage: textnorm.TextStage, text: str) -> Iterator[int]:
    """Yields after each token the count of words that have gone in, and whose output has not come out."""
    stream, analysis, fed, given = stage.stream(), stage.analyze(text), 0, 0
    for token in tokens(text):
        fed, given = fed + len(token), given + len(stream.feed(token))
        yield len(text[analysis.to_source(given, given)[0] : fed].split())


def _seconds_each(call: Callable[[str], object], texts: list[str]) -> float:
    started = process_time()
    for text in texts:
        call(text)
    return (process_time() - started) / len(texts)


def main() -> None:
    corpora = corpora_parser(__doc__).parse_args().corpora
    print(describe_machine())
    for lang, line in _SHORT_LINE.items():
        lines = (corpora / f"text/ntrex/{lang}.txt").read_text(encoding="utf-8").splitlines()
        text = "\n\n".join(" ".join(lines[start : start + 3]) for start in range(0, len(lines), 3))
        for markup, strip in (None, False), ("markdown", False), ("markdown", True):
            stage, pieces = textnorm.load(lang, markup=markup, strip_markup=strip), tokens(text)
            call, stream, tenth = _seconds_each(stage, [line] * 20_000), stage.stream(), len(pieces) // 10
            costs = [
                _seconds_each(stream.feed, pieces[start : start + tenth]) / call
                for start in range(0, 10 * tenth, tenth)
            ]
            print(
                f"{lang}, markup {markup}, strip {strip}: {median(held_words(stage, text)):.0f} words held; "
                f"a feed costs {costs[0]:.1f} calls of {call * 1e6:.1f} µs at first, and {costs[-1]:.1f} at last"
            )


if __name__ == "__main__":
    main()
