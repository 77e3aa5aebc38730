"""Trains tables/tagger.json: python -m grammars.lt.tagger CORPORA."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from textnorm.fst.build.tagger import NAMES

from ..tagging import government, training
from ..tagging.hunspell import Dictionary
from ..tagging.readings import Analysis, Frequencies
from .language import TABLES

# NTREX, FLORES and the Leipzig sample are test sets, so they are left out.
_TEXTS = {"laws-*": 0.05, "novels*": 0.3, "tatoeba*": 1.0, "bigrams*": 1.0}
_UNWANTED = "Voc|_Il|Dual|rare|deprecated|Dmn|Supine|Optative|Vadv|Nec|(Part|Gerund).*(Fut|Freq|Comp|Super)"
_UNWANTED += "|Act.*Neut|(Pres|Past|Subj)_Sg_II|(Loc|Dat|Inst|Inf|_II?)_[sS]hort"
_WANTED = re.compile(f"(?!.*({_UNWANTED}))")
_FEATURES = {"Masc": "masc", "Fem": "fem", "Sg": "sg", "Pl": "pl", "PlT": "pl", "Nom": "nom", "Gen": "gen"}
_FEATURES |= {"Dat": "dat", "Acc": "acc", "Inst": "ins", "Loc": "loc", "Comp": "comparative"}
_VERB_FORMS = {
    "Part_Pass.*Neut": "impersonal",
    "Part_Pass": "passive",
    "Part_Act": "participle",
    "HalfPart|Gerund": "gerund",
    "Inf": "infinitive",
    "_III": "finite",
    "": "personal",
}
_ACTIVE = ("finite", "personal", "infinitive", "gerund", "participle")
_PREFIX = re.compile("^(api?|ati?|į|iš|nu|par?|per|pra|pri|su|už)(?=.{5})")
_PENALTIES = {"words": 0.2, "government": 0.6, "persons": 1.0, NAMES: 3.0}
_CASES = {"nom", "gen", "dat", "acc", "ins", "loc"}


@cache
def _tags(entry: str, suffixes: str) -> tuple[str, str]:
    """Returns the part of speech of a lexeme, and our tags for one of its forms."""
    kind = "name" if "_name" in entry else re.split("[_ ]", entry.removeprefix("po:"))[0]
    features = [_FEATURES[each] for each in re.split("[ _:]", f"{entry} {suffixes}") if each in _FEATURES]
    if kind == "verb":
        form = next(name for pattern, name in _VERB_FORMS.items() if re.search(pattern, suffixes))
        return kind, " ".join([form, *features * (form in ("passive", "participle"))])
    if kind == "preposition":
        return kind, kind
    return kind, " ".join(["adjective" if "ordinal" in entry else kind, *dict.fromkeys(features)])


def _analyses(dictionary: Dictionary, counts: dict[str, float]) -> dict[str, list[Analysis]]:
    """Returns the readings of every noun and adjective, and of the verbs and names that occur in the texts."""
    dictionary.keep(_WANTED)
    starts = {word[:size] for word in counts for size in range(len(word) + 1)}
    found: dict[str, list[Analysis]] = defaultdict(list)
    for lemma, flags, entry in dictionary.entries:
        is_verb = "verb" in entry.replace("adverb", "")
        if re.search("obscene|abbrev|acronym|roman|onomat|interj", entry) or (is_verb and lemma[:-3] not in starts):
            continue
        forms = dict.fromkeys(dictionary.forms(lemma.lower(), flags))
        seen = sum(word in counts for word, _ in forms)
        is_whole = seen > 12 and "negative" not in entry if is_verb else seen or "name" not in entry
        is_plural = entry == "po:noun" and lemma != "žmonės" and not any("Sg" in tags for _, tags in forms)
        for word, inflection in forms:
            if (is_whole or word in counts or (is_verb and seen and "III" in inflection)) and word.isalpha():
                kind, tags = _tags(entry, inflection)
                found[word].append(Analysis((lemma, kind), inflection, tags + " plural-only" * is_plural))
    return found


def _kin(verb: str) -> list[str]:
    """A verb is like those with its root, and then like those with its suffix. A reflexive is another verb."""
    root = _PREFIX.sub("", verb.removesuffix("s"))
    reflexive = "si " * (verb.endswith("s") or (root != verb and root.startswith("si") and len(root) > 6))
    root = root.removeprefix("si") if reflexive else root
    return [f"-{reflexive}{root}", f"-{reflexive}-{root[-4:]}", f"-{reflexive}"]


def _government(corpora: Path, texts: dict[str, list[str]], best: dict[str, list[Analysis]]) -> government.Government:
    times = {*TABLES.listed("nouns", "time"), "kartas", "laikas", "visas", "kiekvienas"}

    @cache
    def word(token: str) -> government.Word:
        found = best.get(token) or [Analysis(("", ""), "", "")]
        (lemma, kind), tags = found[0].lexeme, [each.tags.split() for each in found]
        cases = {tag for each in tags for tag in each} & _CASES
        # "Every day" and "twice" are accusatives that any verb can have.
        case = "" if lemma in times or (kind == "verb" and "passive" not in tags[0]) else min(cases, default="")
        is_active = kind == "verb" and all(each[0] in _ACTIVE for each in tags) and not lemma.startswith("ne")
        case = case if len(cases) == 1 else "gen" * ("gen" in cases) or "nom" * bool(cases)
        is_passive = kind == "verb" and all(
            "Pass_Past" in each.inflection and "Neut" not in each.inflection for each in found
        )
        return government.Word(
            lemma * is_active, case, kind == "noun", kind in ("adverb", "particle"), lemma * is_passive
        )

    def is_tested(words: list[str]) -> bool:
        return any(re.search(r"\d", each) or "numeral" in str(best.get(each.lower())) for each in words)

    uses = [(Counter(government.in_text(list(map(word, texts[name])))), max(_TEXTS[name], 0.5)) for name in texts]
    for path in sorted(corpora.glob("spoken/lt/*/*.conllu")):
        uses.append((Counter(government.in_treebank(path.read_text(encoding="utf-8"), is_tested)), 2.0))
    return government.Government(uses, _kin)


def _persons(lexemes: set[tuple[str, str]]) -> Iterator[str]:
    """A noun for people has a masculine and a feminine."""
    for lemma, kind in lexemes:
        feminine = lemma[:-2] + ("a" if lemma.endswith("jas") else "ė")
        if kind == "noun" and lemma.endswith(("as", "is", "ys", "ius")) and len(lemma) > 6:
            for each in {feminine, lemma[:-3] + "ė" if lemma.endswith("ius") else feminine}:
                yield from (lemma, each) if (each, kind) in lexemes and not lemma.endswith(("elis", "ėlis")) else ()


def examples(corpora: Path) -> Iterator[training.Example]:
    texts = {
        name: re.findall(r"\w+|\S|\n", "\n".join(line for path in paths for line in training.lines(path)).lower())
        for name in _TEXTS
        if (paths := sorted(corpora.glob(f"text/lt/{name}.gz")))
    }
    counts = defaultdict(float, training.word_counts("lt", 3e6))
    for name, tokens in texts.items():
        for word, count in Counter(tokens).items():
            counts[word] += _TEXTS[name] * count
    files = (training.lines(corpora / f"morphology/lt-hunspell/lt-LT_morphology.{each}.gz") for each in ("aff", "dic"))
    analyses = _analyses(Dictionary(*files), counts)
    frequencies = Frequencies(analyses, counts)
    common = training.without_names(analyses)
    best = {}
    for word, found in common.items():
        likeliest = max(found, key=frequencies.expected).lexeme
        best[word] = [each for each in found if each.lexeme == likeliest]
    verbs = cache(_government(corpora, texts, best).label)
    persons = set(_persons({found[0].lexeme for found in best.values()}))
    yield from training.name_examples(analyses, frequencies)
    for word in common:
        (lemma, kind), weight = best[word][0].lexeme, frequencies.weight(common[word])
        yield "words", word, frequencies.label(common[word]), weight
        if kind == "noun":
            yield "persons", word, ("person",) * (lemma in persons), weight
        active = [each for each in common[word] if each.tags.startswith(_ACTIVE)]
        if active and (kind == "verb" or "finite" in active[0].tags):
            lemma = max(active, key=frequencies.expected).lexeme[0]
            positive = re.sub("^ne(be)?", "", lemma) if not re.match("ne(š|ig|r|tek)", lemma) else lemma
            positive = f"{positive[2:]}s" if positive.startswith("si") and positive != lemma else positive
            yield "government", word, verbs(positive), weight


if __name__ == "__main__":
    training.main(__doc__, examples, TABLES.folder, _PENALTIES, {})
