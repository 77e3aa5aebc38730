"""Scores each tagger on the common nouns of treebanks whose case, gender, number and animacy it was not trained on."""

import gzip
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks.measuring import corpora_parser
from textnorm.fst.build.tagger import RARE, Tagger

_TREEBANKS = {"lt": "alksnis/alksnis-3.0.conllu"} | dict.fromkeys(["lv", "pl", "ru"], "treebank/*-dev.conllu.gz")
_TAGS = {"Sing": "sg", "Plur": "pl", "Anim": "animate", "Inan": "inanimate"}
# Not for Lithuanian, whose treebank is scored as it stands
_FOLDED = {"Ptan": "pl", "Coll": "sg", "Par": "gen"}
_POLISH_MASCULINES = {"Hum": "virile", "Masc1": "virile", "Nhum": "animate", "Masc2": "animate"}
_FEATURES = ("Case", "Gender", "Number")
_CASES, _NUMBERS = {"nom", "gen", "dat", "acc", "ins", "loc"}, {"sg", "pl"}
_GENDERS = {"masc", "fem", "neut", "virile"}


@cache
def tagger_of(language: str) -> Tagger:
    return Tagger.load(Path(__file__).parent.parent / f"grammars/{language}/tables/tagger.json")


def nouns(corpora: Path, language: str) -> Iterator[tuple[str, set[str]]]:
    """Yields each common noun in lower case, with the tags that the treebank gives it."""
    names = _TAGS if language == "lt" else _TAGS | _FOLDED
    for path in sorted((corpora / "spoken" / language).glob(_TREEBANKS[language])):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        for row in (line.split("\t") for line in content.decode().splitlines()):
            if len(row) > 5 and row[3] == "NOUN" and row[1].isalpha():
                gold = dict(pair.split("=") for pair in row[5].split("|") if "=" in pair)
                if all(name in gold for name in _FEATURES):
                    if language == "pl":
                        kind = gold.pop("Animacy", gold.get("SubGender", ""))
                        gold["Gender"] = _POLISH_MASCULINES.get(kind, gold["Gender"])
                    values = [gold[name] for name in (*_FEATURES, "Animacy") if name in gold]
                    yield row[1].lower(), {"noun", *(names.get(each, each.lower()) for each in values)}


def fits(wanted: set[str], reading: set[str], language: str) -> bool:
    """A reading with no case or number fits any. The treebanks give a collective one of the plain genders."""
    unmarked = [values for values in (_CASES, _NUMBERS) if language != "lt" and not values & reading]
    return wanted <= reading.union(*unmarked, _GENDERS if "collective" in reading else ())


def accuracy(corpora: Path, language: str) -> tuple[float, float, int]:
    """Returns the share of nouns with the right reading among their likely ones, the mean of those, and the nouns."""
    right, offered, total = 0, 0, 0
    for word, wanted in nouns(corpora, language):
        likely = [tags for each in tagger_of(language).readings(word) if RARE not in (tags := set(each.split()))]
        right += any(fits(wanted, tags, language) for tags in likely)
        offered += sum(tags != {"person"} and not min(tags).startswith("takes-") for tags in likely)
        total += 1
    return right / total, offered / total, total


def main() -> None:
    corpora = corpora_parser(__doc__).parse_args().corpora
    for language in _TREEBANKS:
        share, readings, total = accuracy(corpora, language)
        print(f"{language}: {share:.1%} of {total:,} nouns have the right reading among {readings:.2f} on average")


if __name__ == "__main__":
    main()
