"""The script and scoring tasks and the grapheme parser beside their peers, and what each scoring form does to WER."""

import os
import random
from collections.abc import Callable
from pathlib import Path

import regex

import textnorm
from benchmarks.measuring import MEGABYTE, corpora_parser, describe_machine, seconds

Call = Callable[[list[str]], object]


def news(corpora: Path, lang: str) -> list[str]:
    return (corpora / f"text/ntrex/{lang}.txt").read_text("utf-8").splitlines()


def compare(name: str, lines: list[str], ours: Call, peer: Call, rounds: int = 5) -> None:
    times = [(seconds(lambda: ours(lines)), seconds(lambda: peer(lines))) for _ in range(rounds)]
    mine, theirs = map(min, zip(*times, strict=True))
    size = sum(len(line.encode()) for line in lines) / MEGABYTE
    print(f"{name}: {size / mine:.1f} MB/s against {size / theirs:.2f}, {theirs / mine:,.1f} x")


def each(function: Callable[[str], object]) -> Call:
    return lambda lines: [function(line) for line in lines]


def speeds(corpora: Path) -> None:
    from bnunicodenormalizer import Normalizer
    from indicnlp.normalize.indic_normalize import IndicNormalizerFactory
    from indicparser import graphemeParser
    from whisper_normalizer.basic import BasicTextNormalizer

    for lang in "bn", "hi", "ta", "ml":
        peer = each(IndicNormalizerFactory().get_normalizer(lang).normalize)
        compare(f"script {lang}, IndicNLP", news(corpora, lang), textnorm.load(lang, "script").batch, peer)
    bangla, by_word = news(corpora, "bn"), each(Normalizer(allow_english=True))
    script = textnorm.load("bn", "script").batch
    compare("script bn, bnunicodenormalizer", bangla[:400], script, each(lambda line: by_word(line.split())), 2)
    parser = graphemeParser("bangla")
    parsed = [line for line in bangla if not regex.search(r"্\W*$", line)]  # the peer raises on a final virama
    compare("graphemes bn, indicparser", parsed, each(textnorm.graphemes), each(parser.process))
    for lang in "en", "lt", "hi", "th":
        ours = textnorm.load(lang, "scoring").batch
        compare(f"scoring {lang}, Whisper's basic", news(corpora, lang), ours, each(BasicTextNormalizer()))


def with_errors(line: str, rng: random.Random) -> str:
    """In about one word in five, a vowel sign becomes another of the same line."""
    signs = regex.findall(r"\p{InSC=Vowel_Dependent}(?<=\p{M})", line)

    def misheard(word: "regex.Match[str]") -> str:
        others = [sign for sign in signs if sign not in word[0]]
        if not others or rng.random() > 0.2:
            return str(word[0])
        return str(regex.sub(r"\p{InSC=Vowel_Dependent}(?<=\p{M})", rng.choice(others), word[0], count=1))

    return str(regex.sub(r"\S+", misheard, line))


def distortion(corpora: Path) -> None:
    """The true rate is that of the untouched words."""
    import jiwer
    from whisper_normalizer.basic import BasicTextNormalizer

    for lang in "hi", "ta", "ml", "th":
        rng = random.Random(0)
        references = news(corpora, lang)
        heard = [with_errors(line, rng) for line in references]
        for name, form in (
            ("as is", str),
            ("Whisper's basic", BasicTextNormalizer()),
            ("scoring", textnorm.load(lang, "scoring")),
        ):
            truth = list(map(form, references))
            words = sum(len(line.split()) for line in truth)
            print(f"{lang}, {name}: {words:,} words, WER {100 * jiwer.wer(truth, list(map(form, heard))):.1f}")


def main() -> None:
    corpora = corpora_parser(__doc__).parse_args().corpora
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(describe_machine())
    speeds(corpora)
    distortion(corpora)


if __name__ == "__main__":
    main()
