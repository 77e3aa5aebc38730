"""Trains tables/tagger.json: python -m grammars.pl.tagger CORPORA."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

import morfeusz2

from textnorm.fst.build.tagger import NAMES, Label

from ..tagging import government, labels, training
from ..tagging.readings import Analysis

_TABLES = Path(__file__).parent / "tables"
_PENALTIES = {training.WORDS: 0.85, training.GOVERNMENT: 2.5, NAMES: 3.0}
_MOST_LABELS = {training.WORDS: 900, NAMES: 60}
_PARTS = {"subst": "noun", "ger": "noun", "adj": "adjective", "adjc": "adjective", "num": "numeral", "adv": "adverb"}
_PARTS |= {"adjp": "adverb", "ppron12": "pronoun", "ppron3": "pronoun", "siebie": "pronoun", "prep": "preposition"}
_PARTS |= {"conj": "conjunction", "comp": "conjunction", "part": "particle", "interj": "particle", "pred": "impersonal"}
_VERB_FORMS = {"ppas": "passive", "pact": "participle", "inf": "infinitive", "pcon": "gerund", "pant": "gerund"}
_VERB_FORMS |= {"imps": "impersonal", "impt": "personal"}
_VERB_FORMS |= dict.fromkeys(["fin", "bedzie", "praet", "cond", "winien"], "finite")
_GENDERS = {"m3": "masc", "m2": "animate", "m1": "virile", "f": "fem", "n": "neut"}
_NUMBERS = {"sg": "sg", "pl": "pl"}
_CASES = {"nom": "nom", "gen": "gen", "dat": "dat", "acc": "acc", "inst": "ins", "loc": "loc"}
_PRONOUNS = {"to", "tamto", "co", "kto", "coś", "ktoś", "nic", "nikt", "wszystko", "wszyscy", "cokolwiek", "ktokolwiek"}
# Counts alone hide these nouns behind their homonyms, and let the shadows hide commoner words. Model-labelled.
_FAVOURED = set("luty marzec maj czerwiec lipiec złoty grosz tona mila doba czas sposób brak stan dane wybory".split())
_SHADOWS = {
    ("a", "preposition"),
    ("z", "particle"),
    ("nie", "conjunction"),
    ("więcej", "numeral"),
    ("mniej", "numeral"),
}
_MARGINAL = re.compile(r"daw\.|przest\.|arch\.|rzad\.|gwar\.|środ\.|niepopr\.|karc\.|indyw\.")


@cache
def _tags(tag: str, lemma: str) -> list[str]:
    """Returns our readings for one of Morfeusz's tags, which lists the values that share a form."""
    kind, *values = re.split("[:.]", tag)
    part = "pronoun" if kind == "subst" and lemma in _PRONOUNS else (_PARTS | _VERB_FORMS).get(kind)
    genders, numbers, cases = ([each[x] for x in values if x in each] for each in (_GENDERS, _NUMBERS, _CASES))
    if part is None or ("voc" in values and not cases):
        return []
    if part in ("finite", "personal"):
        part = "personal" if "pri" in values or "sec" in values else part
        return [" ".join([part, *numbers, *["virile"] * (genders == ["virile"])])]
    if not cases or part == "preposition":
        return [part + " comparative" * ("com" in values)]
    extra = "deverbal" if kind == "ger" else "comparative" * ("com" in values)
    found: list[str] = []
    for gender, number, case in product(genders or [""], numbers or [""], cases):
        fitting = [gender]
        if part == "noun" and number == "pl" and gender in ("neut", "virile"):
            is_collective = "pt" in values or lemma == "dziecko"
            fitting = ["collective"] if is_collective else fitting + ["collective"] * ("col" in values)
        elif part != "noun" and number == "pl" and gender in ("neut", "virile"):
            fitting.append("collective")
        found += (" ".join(filter(None, [part, each, number, case, extra])) for each in fitting)
    return found


@cache
def _merged(label: Label) -> Label:
    genders = set(_GENDERS.values())
    plural = labels.merged((each for each in label if " pl" in each), genders | {"collective"})
    readings = plural + labels.merged((each for each in label if " pl" not in each), genders)
    cases = set(_CASES.values())
    readings = labels.merged(readings, cases)
    declined = [each for each in readings if cases & set(each.split())]
    return tuple(sorted(declined + labels.merged((each for each in readings if each not in declined), set(_NUMBERS))))


def _analyses(analyzer: morfeusz2.Morfeusz, word: str) -> list[Analysis]:
    usual: list[Analysis] = []
    marginal: list[Analysis] = []
    for _, _, (form, lexeme, tag, classes, notes) in analyzer.analyse(word.capitalize()):
        lemma, kind = lexeme.partition(":")[0], tag.partition(":")[0]
        is_name = lemma[:1].isupper() and kind == "subst" and "nazwa_pospolita" not in classes
        is_marginal = kind == "interj" or (kind == "subst" and "nom.gen.dat" in tag and "sg.pl" in tag)
        # Homonyms that share most forms are one lexeme, so that both stay likely: państwo, oko, czerwiec.
        lexeme = re.sub(":S(m1_pt|n_n?col|m[23].*)$", "", lexeme)
        for tags in _tags(tag, lemma) if len(form) == len(word) else ():
            tags = tags.replace("noun", "name") if is_name else tags
            part = "verb" if kind in _VERB_FORMS else "deverbal" if kind == "ger" else tags.split()[0]
            found = marginal if is_marginal or _MARGINAL.search(" ".join(notes)) else usual
            inflection = tags.split(" ", 2)[-1] if kind == "subst" else tags
            is_favoured = kind == "subst" and (lemma in _PRONOUNS or (lemma in _FAVOURED and "virile" not in tags))
            found += [Analysis((lexeme, part), inflection, tags, is_favoured)] * ((lemma, part) not in _SHADOWS)
    sides = {each.lexeme[1] == "name" for each in usual}
    usual += [each for each in marginal if (each.lexeme[1] == "name") not in sides]
    readings = {each.tags for each in usual}
    return [each for each in dict.fromkeys(usual) if f"{each.tags} deverbal" not in readings]


def examples(_corpora: Path) -> Iterator[training.Example]:
    analyzer, counts = morfeusz2.Morfeusz(praet="composite"), training.word_counts("pl")
    analyses = {word: found for word in counts if word.isalpha() and (found := _analyses(analyzer, word))}
    listed = government.listed(_TABLES / "verbs.tsv")

    @cache
    def takes(lexeme: str) -> Label:
        has_passive = any(form[2].startswith("ppas") for form in analyzer.generate(lexeme))
        return listed.get(lexeme.partition(":")[0], ("takes-acc",) * has_passive)

    for name, word, label, weight in training.examples(analyses, counts, lambda verb: takes(verb.lexeme[0])):
        yield name, word, _merged(label), weight


if __name__ == "__main__":
    training.main(__doc__, examples, _TABLES, _PENALTIES, _MOST_LABELS)
