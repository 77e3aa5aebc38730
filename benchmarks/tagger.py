"""Scores the Lithuanian tagger on the common nouns of ALKSNIS, whose case, gender and number it was not trained on."""

from pathlib import Path

from benchmarks.measuring import corpora_parser
from textnorm.fst.build.tagger import RARE, Tagger

_TAGGER = Path(__file__).parent.parent / "grammars/lt/tables/tagger.json"
_TAGS = {"Sing": "sg", "Plur": "pl"}
_FEATURES = ("Case", "Gender", "Number")


def accuracy(corpora: Path) -> tuple[float, float, int]:
    """Returns the share of nouns with the right reading among their likely ones, the mean of those, and the nouns."""
    tagger, right, offered, total = Tagger.load(_TAGGER), 0, 0, 0
    for line in (corpora / "spoken/lt/alksnis/alksnis-3.0.conllu").read_text(encoding="utf-8").splitlines():
        row = line.split("\t")
        if len(row) > 5 and row[3] == "NOUN" and row[1].isalpha():
            gold = dict(pair.split("=") for pair in row[5].split("|") if "=" in pair)
            if all(name in gold for name in _FEATURES):
                wanted = {"noun", *(_TAGS.get(gold[name], gold[name].lower()) for name in _FEATURES)}
                likely = [tags for each in tagger.readings(row[1].lower()) if RARE not in (tags := set(each.split()))]
                right += any(wanted <= tags for tags in likely)
                offered += sum(tags != {"person"} and not min(tags).startswith("takes-") for tags in likely)
                total += 1
    return right / total, offered / total, total


def main() -> None:
    share, readings, total = accuracy(corpora_parser(__doc__).parse_args().corpora)
    print(f"{share:.1%} of {total:,} nouns have the right reading among {readings:.2f} on average")


if __name__ == "__main__":
    main()
