"""Trains tables/tagger.json: python -m grammars.ru.tagger CORPORA."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pymorphy3

from textnorm.fst.build.tagger import NAMES, Label

from ..tagging import government, training
from ..tagging.readings import Analysis

_TABLES = Path(__file__).parent / "tables"
_PENALTIES = {training.WORDS: 1.23, training.GOVERNMENT: 2.5, NAMES: 3.0}
_MOST_LABELS = {training.WORDS: 900, NAMES: 60}
_PARTS = {"NOUN": "noun", "ADJF": "adjective", "ADJS": "adjective", "COMP": "adverb", "ADVB": "adverb"}
_PARTS |= {"NPRO": "pronoun", "NUMR": "numeral", "PRED": "impersonal", "PREP": "preposition", "CONJ": "conjunction"}
_PARTS |= {"PRCL": "particle", "INTJ": "particle"}
_VERB_FORMS = {"pssv": "passive", "actv": "participle", "INFN": "infinitive", "GRND": "gerund", "impr": "personal"}
_VERB_FORMS |= {"1per": "personal", "2per": "personal", "VERB": "finite"}
_GENDERS = {"masc": "masc", "ms-f": "masc", "femn": "fem", "neut": "neut"}
_NUMBERS = {"sing": "sg", "plur": "pl"}
_CASES = {"nomn": "nom", "gent": "gen", "gen2": "gen", "datv": "dat", "accs": "acc", "ablt": "ins", "loct": "loc"}
_CASES |= {"loc2": "loc"}
_ANIMACIES = {"inan": "inanimate", "anim": "animate"}
_INFLECTIONS = {*_NUMBERS.values(), *_CASES.values()}
_NAMES = {"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"}
_UNWANTED = {"voct", "acc2", "Init", "Cmp2"}
_MARGINAL = {"Abbr", "Infr", "Arch", "Erro", "Dist", "Slng", "INTJ"}
_COMPARATIVES = {"более", "менее", "больше", "меньше", "ранее", "позднее"}
# Each would hide the reading that the same word has beside a number.
_SHADOWS = {("раз", "adverb"), ("раз", "conjunction"), ("всё", "particle")}
_LEAST_SCORE = 0.01


@cache
def _tags(grammemes: frozenset[str], is_children: bool) -> tuple[str, str]:
    """Returns the part of speech of a lexeme, and our tags for one of its forms."""
    gender, number, case, animacy = (
        next((tag for each, tag in feature.items() if each in grammemes), "")
        for feature in (_GENDERS, _NUMBERS, _CASES, _ANIMACIES)
    )
    kind = part = next((_PARTS[each] for each in _PARTS if each in grammemes), "verb")
    if kind == "verb":
        part = next(tag for each, tag in _VERB_FORMS.items() if each in grammemes)
    if kind == "noun" and grammemes & _NAMES:
        kind = part = "name"
    if "NOUN" in grammemes:
        gender = "collective" if "Pltm" in grammemes or (is_children and number == "pl") else gender or "masc"
    elif number == "pl" or part == "finite":
        gender = ""
    if "Fixd" in grammemes:
        gender, number, case, animacy = (gender, "", "", animacy) if "NOUN" in grammemes else ("", "", "", "")
    extra = "nom short" if grammemes & {"ADJS", "PRTS"} else "comparative" * ("COMP" in grammemes)
    return kind, " ".join(filter(None, [part, gender, number, case, animacy, extra]))


def _analyses(analyzer: pymorphy3.MorphAnalyzer, word: str) -> Iterator[tuple[str, Analysis]]:
    """Yields each reading with the dictionary's spelling, which has ё."""
    parses = [each for each in analyzer.parse(word) if not each.tag.grammemes & _UNWANTED]
    parses = [each for each in parses if not each.tag.grammemes & _MARGINAL] or parses
    found, scores = [], defaultdict[tuple[str, str], float](float)
    for each in parses:
        kind, tags = _tags(each.tag.grammemes, each.normal_form == "ребёнок")
        # The gender and animacy of a noun belong to its lexeme, not to its inflection.
        own = [tag for tag in tags.split() if kind in ("noun", "name") and tag not in _INFLECTIONS]
        if (lexeme := (" ".join([each.normal_form, *own]), kind)) not in _SHADOWS:
            tags += " comparative" * (tags == "adverb" and word in _COMPARATIVES)
            inflection = " ".join(tag for tag in [*tags.split(), each.tag.transitivity or ""] if tag not in own)
            attested = analyzer.prob_estimator.p_t_given_w.prob(word, each.tag)
            found.append((each.word, Analysis(lexeme, inflection, tags, attested)))
            scores[lexeme] += each.score
    # OpenCorpora's annotated texts rule out some lexemes of the commonest words.
    least = _LEAST_SCORE * max(scores.values(), default=0)
    return (each for each in dict.fromkeys(found) if scores[each[1].lexeme] >= least)


def examples(_corpora: Path) -> Iterator[training.Example]:
    analyzer, counts = pymorphy3.MorphAnalyzer(), training.word_counts("ru")
    analyses: dict[str, list[Analysis]] = {}
    pending = [word for word in counts if word.isalpha() and analyzer.word_is_known(word)]
    for word in pending:
        if word not in analyses and (found := list(_analyses(analyzer, word))):
            analyses[word] = list(dict.fromkeys(each for _, each in found))
            pending += sorted({word.replace("ё", "е"), *(spelling for spelling, _ in found)} - {word})
    listed = government.listed(_TABLES / "verbs.tsv")

    def takes(verb: Analysis) -> Label:
        return listed.get(verb.lexeme[0], ("takes-acc",) * verb.inflection.endswith(" tran"))

    return training.examples(analyses, counts, takes)


if __name__ == "__main__":
    training.main(__doc__, examples, _TABLES, _PENALTIES, _MOST_LABELS)
