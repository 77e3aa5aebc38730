"""Rewrites the accuracy table in docs/measurements.md from a folder of corpora."""

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import textnorm
from benchmarks.measuring import corpora_parser

PAGE = Path(__file__).parent.parent / "docs" / "measurements.md"
_TABLE = re.compile(r"(?<=<!-- accuracy -->\n).*?(?=<!-- /accuracy -->)", re.DOTALL)
_HISTORICAL = {
    "de-anselm": "Anselm",
    "de-ridges": "RIDGES",
    "is": "Icelandic",
    "sl-bohoric": "Bohorič",
    "sl-gaj": "Gaj",
}


def _row(name: str, result: "textnorm.Evaluation", metric: str, system: str | None = None) -> list[str]:
    score = next(row for row in result.scores.to_dicts() if row["metric"] == metric)
    figures = [f"{score['value']:.1f}", f"{score['low']:.1f} to {score['high']:.1f}", f"{score['baseline']:.1f}"]
    return [name, f"{result.about['items']:,}", system or result.about["system"], result.label(metric), *figures]


def rows(corpora: Path) -> Iterator[list[str]]:
    lt, spoken = textnorm.load(lang="lt"), corpora / "spoken" / "lt"
    yield _row(
        "Lithuanian agreement", textnorm.evaluate(spoken / "agreement/agreement.tsv", lt, ignore="case"), "accuracy"
    )
    for name, file in ("Kasparaitis's examples", "kasparaitis_examples"), ("VLKK's advice", "vlkk_guidance_cases"):
        yield _row(
            name, textnorm.evaluate(spoken / f"literature/{file}.tsv", lt, ignore="case,final-punctuation"), "accuracy"
        )

    for folder, name in _HISTORICAL.items():
        (dev,), (train,) = ((corpora / "historical" / folder).glob(f"*.{part}.txt*") for part in ("dev", "train"))
        yield _row(
            f"Historical, {name}", textnorm.evaluate(dev, "lookup", train=train, preprocess="bollmann"), "accuracy"
        )

    sets = [
        textnorm.evaluate(dev, "lookup", train=dev.with_name("train.norm"))
        for dev in corpora.glob("lexical/*/dev.norm")
    ]
    items, err = sum(each.about["items"] for each in sets), mean(each["err"] or 0 for each in sets)
    yield [f"MultiLexNorm, {len(sets)} sets", f"{items:,}", "lookup", "mean ERR", f"{err:.1f}", "", "0.0"]

    for script in ("Arabic", "Persian"):
        copied = textnorm.evaluate(corpora / f"script/perso-arabic/real/Sorani-{script}.dev.src", str, bleu=True)
        yield _row(f"Sorani in {script} letters", copied, "chrf", "copying")


def table(corpora: Path) -> str:
    header = ["corpus", "items", "system", "metric", "%", "95% interval", "as is"]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, ["---"] * len(header), *rows(corpora)))


def main() -> None:
    text = table(corpora_parser(__doc__).parse_args().corpora)
    PAGE.write_text(_TABLE.sub(lambda _: text, PAGE.read_text(encoding="utf-8")), encoding="utf-8")
    print(text, end="")


if __name__ == "__main__":
    main()
