"""Rewrites the accuracy table in docs/measurements.md from a folder of corpora."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import textnorm
from benchmarks import agreement, peers, real_text, recognizers
from benchmarks.measuring import corpora_parser

PAGE = Path(__file__).parent.parent / "docs" / "measurements.md"
ENGLISH = {
    "Google": "sentences/google_sentences.tsv",
    "LibriTTS": "sentences/libritts.tsv",
    "EngConf": "sentences/engconf.tsv",
    "LJSpeech": "ljspeech/changed.tsv",
    "NeMo's English tests": "nemo/tn.tsv",
}
# Each folder of tests, and the smallest number that they convert
_INVERSE = {"en": ("nemo", 13), "de": ("nemo", 10), "th": ("pythainlp", 0)}


def _row(name: str, result: "textnorm.Evaluation", metric: str) -> list[str]:
    score = next(row for row in result.scores.to_dicts() if row["metric"] == metric)
    figures = [f"{score['value']:.1f}", f"{score['low']:.1f} to {score['high']:.1f}", f"{score['baseline']:.1f}"]
    return [name, f"{result.about['items']:,}", result.about["system"], result.label(metric), *figures]


def rows(corpora: Path) -> Iterator[list[str]]:
    for section in _lithuanian, _english, _inverse:
        yield from section(corpora)


def _lithuanian(corpora: Path) -> Iterator[list[str]]:
    lt, spoken = textnorm.load(lang="lt"), corpora / "spoken" / "lt"
    result = textnorm.evaluate(spoken / "agreement/agreement.tsv", lt, ignore="case")
    yield _row("Lithuanian agreement", result, "accuracy")
    for name, file in ("Kasparaitis's examples", "kasparaitis_examples"), ("VLKK's advice", "vlkk_guidance_cases"):
        result = textnorm.evaluate(spoken / f"literature/{file}.tsv", lt, ignore="case,final-punctuation")
        yield _row(name, result, "accuracy")


def score_english(corpora: Path, name: str, stage: textnorm.TextStage) -> "textnorm.Evaluation":
    return textnorm.evaluate(
        corpora / "spoken" / "en" / ENGLISH[name],
        stage,
        ignore="case,punctuation,spacing",
        same_words={"and": "", "oh": "zero", "o": "zero"},
        lang="en",
    )


def _english(corpora: Path) -> Iterator[list[str]]:
    for name in ENGLISH:
        yield _row(name, score_english(corpora, name, textnorm.load(lang="en")), "accuracy_to_change")
    german = textnorm.evaluate(corpora / "spoken/de/nemo/tn.tsv", textnorm.load("de"), ignore="case,spacing")
    yield _row("NeMo's German tests", german, "accuracy")


def score_inverse(corpora: Path, lang: str) -> "textnorm.Evaluation":
    folder, smallest = _INVERSE[lang]
    stage = textnorm.load(lang, "written", options={"smallest": smallest})
    return textnorm.evaluate(corpora / "spoken" / lang / folder / "itn.tsv", stage, reverse=True, ignore="case")


def _inverse(corpora: Path) -> Iterator[list[str]]:
    for lang, (folder, _) in _INVERSE.items():
        peer = "NeMo" if folder == "nemo" else "PyThaiNLP"
        yield _row(f"{peer}'s inverse tests", score_inverse(corpora, lang), "accuracy")


def by_class(corpora: Path) -> str:
    tokens = textnorm.evaluate(
        corpora / "spoken/en/google/tokens.tsv",
        textnorm.load(lang="en"),
        ignore="case,punctuation,spacing",
        same_words={"and": "", "oh": "zero", "o": "zero"},
    )
    results = {
        "Google, by token": tokens,
        "NeMo's English tests": score_english(corpora, "NeMo's English tests", textnorm.load(lang="en")),
        "NeMo's inverse tests, en": score_inverse(corpora, "en"),
        "NeMo's inverse tests, de": score_inverse(corpora, "de"),
    }
    lines = []
    for name, result in results.items():
        counts = (f"{row['class'].lower()} {row['count']}/{row['total']}" for row in result.by_class.to_dicts())
        lines.append(f"- **{name}**: {', '.join(counts)}.\n")
    return "".join(lines)


def markdown(rows: Iterable[list[str]]) -> str:
    header, *body = rows
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, ["---"] * len(header), *body))


def with_block(page: str, name: str, text: str) -> str:
    before, _, rest = page.partition(f"<!-- {name} -->\n")
    return f"{before}<!-- {name} -->\n{text}{rest[rest.index(f'<!-- /{name} -->') :]}"


def updated_page(corpora: Path) -> str:
    table = markdown([["corpus", "items", "system", "metric", "%", "95% interval", "as is"], *rows(corpora)])
    page = PAGE.read_text(encoding="utf-8")
    blocks = {"accuracy": table, "classes": by_class(corpora), "real": markdown(real_text.rows(corpora))}
    others = {"agreement": agreement, "peers": peers, "recognizers": recognizers}
    for name, text in (blocks | {name: markdown(each.rows(corpora)) for name, each in others.items()}).items():
        page = with_block(page, name, text)
    return page


def main() -> None:
    PAGE.write_text(updated_page(corpora_parser(__doc__).parse_args().corpora), encoding="utf-8")


if __name__ == "__main__":
    main()
