"""Trains tables/tagger.json: python -m grammars.lv.tagger CORPORA."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from textnorm.fst.build.tagger import NAMES, Label

from ..tagging import government, training, treebanks
from ..tagging.hunspell import Dictionary, Entry
from ..tagging.readings import Analysis

_TABLES = Path(__file__).parent / "tables"
_PENALTIES = {training.WORDS: 0.35, training.GOVERNMENT: 3.0, training.PERSONS: 1.0, NAMES: 3.0}
_MOST_LABELS = {training.WORDS: 900, NAMES: 60}
_SLOTS = [f"{number} {case}" for number in ("sg", "pl") for case in ("nom", "gen", "dat", "acc", "loc")]
# The dictionary gives an ambiguous form only one reading, so the readings come from each declension's endings.
_NOUNS = {"1": "[sš] a am u ā i u iem us os", "2": "i?s a|(?<=en)s|(?<=nes)s im i ī i u iem us os"}
_NOUNS |= {"3": "us us um u ū i u iem us os", "4": "a as a[im] u ā as u ām as ās", "5": "e es e[im] i ē es u ēm es ēs"}
_NOUNS |= {"6": "s s ij i ī is u īm is īs"}
_ADJECTIVES = {("masc", ""): "[sš]|(?<=[^a])is a am u ā i u iem us os", ("fem", ""): "a|usi as ai u ā as u ām as ās"}
_ADJECTIVES |= {("masc", "definite"): "ais ā ajam o ajā ie o ajiem os ajos"}
_ADJECTIVES |= {("fem", "definite"): "ā|usī ās ajai o ajā ās o ajām ās ajās"}
# Patterns for the flags and tags of a form's suffixes, followed by the form. The first that matches wins.
_VERB_FORMS = {" [Jj]|šan(ās|os)$": "noun", "is:0x..v": "impersonal", "is:3|is:0.*(tu|tos|šot|šoties)$": "finite"}
_VERB_FORMS |= {"is:[12]": "personal", " [34+$]|(ot|oties|damies)$": "gerund", " [678^&*)!@]": "participle"}
_VERB_FORMS |= {r" [012%].*oš\w{,7}$|(oš|us|uš)(ies|os|ās)$": "participle", " [0125%]": "passive"}
_VERB_FORMS |= {"(^ |is:0.*)\\w+t(ies)?$": "infinitive", "(as|ās|sies)$": "finite", "": "personal"}
_PREFIX = re.compile("^(aiz|ap|at|ie|iz|no|pa|pār|pie|sa|uz)(?=.{4})")
_PERSON = re.compile("(tājs|tāja|[^a]ējs|nieks|niece|ietis|iete|[^a]ists|[^a]iste|cilvēks|bērns|persona|ļaudis)$")
_PERSONS = set("vīrs vīrietis sieva meita meitene dēls zēns puisis māte tēvs brālis māsa draugs viesis ārsts".split())
_PERSONS |= set("deputāts karavīrs upuris loceklis skolēns pusaudzis pilsonis klients pasažieris kandidāts".split())


@cache
def _declined(part: str, declension: str, ending: str, extra: str = "") -> list[str]:
    """Returns the readings with the longest ending that fits."""
    gender = "masc" if declension < "4" else "fem"
    paradigms = {(gender, ""): _NOUNS[declension]} if declension else _ADJECTIVES
    found = defaultdict(list)
    for (gender, definite), endings in paradigms.items():
        for slot, pattern in zip(_SLOTS, endings.split(), strict=True):
            if match := re.search(f"({pattern})$", ending):
                found[len(match[0])].append(" ".join(filter(None, [part, gender, slot, definite, extra])))
    return found[max(found, default=0)]


def _readings(entry: Entry, word: str, suffixes: str) -> Iterator[tuple[str, tuple[str, str], list[str]]]:
    """Yields a form with its lexeme and readings."""
    lemma, kind, ending = entry.lemma.lower(), entry.tags[3:], word[-5:]
    kind = "lietv1r" if kind == "skv" and re.search("(ons|ards|simts)$", lemma) and " w" not in suffixes else kind
    degree = "comparative" * bool(re.search(" [XY]", suffixes))
    if kind.startswith("darb"):
        part = next(tag for pattern, tag in _VERB_FORMS.items() if re.search(pattern, f"{suffixes} {word}"))
        lexeme = lemma + "ies" * bool(re.match(" [a-i(!@+$&*)]", suffixes)), "verb"
        if part == "noun":
            yield word, (lemma, part), _declined(part, "4", ending) if " J" in suffixes else ["noun fem"]
        elif part == "impersonal":
            yield from ((f"jā{word}", lexeme, [part]), (word, lexeme, ["finite"]))
        elif part in ("passive", "participle") and not lexeme[0].endswith("ies"):
            yield word, lexeme, [] if degree else _declined(part, "", ending)
        else:
            yield word, lexeme, _declined(part, "", ending) if part == "passive" else [part]
    elif kind.startswith("lietv") and kind[5] in "0123456" and not re.match(" [PpRrTt]|.*is:vpv", suffixes):
        part, declension = "name" if entry.lemma[0].isupper() else "noun", kind[5]
        if suffixes.startswith(" x") and declension < "4":
            lemma, declension = f"{lemma} fem", "4" if lemma.endswith("js") else "5"
        found = _declined(part, declension, ending) if declension != "0" else [f"{part} masc"]
        number = "pl" if kind[6:7] == "d" else "sg" * (word == lemma or " Q" in suffixes) or "pl" * (" q" in suffixes)
        found = [x.replace("fem", "masc") for x in found] if lemma.endswith("ļaudis") else found
        yield word, (lemma, part), [x for x in found if ("gen" if kind[6:7] == "g" else number) in x] or found
    elif kind == "apstv" or (kind.startswith("īpv") and (word.endswith("āk") or " v" in suffixes)):
        yield word, (word, "adverb"), ["adverb" + " comparative" * word.endswith("āk")]
    elif kind.startswith(("īpv", "skv")) or (kind == "vietnv" and not re.search("([aiēeū]s|u)$", lemma)):
        found = _declined("adjective", "", ending, degree)
        part = "numeral" if kind == "skv" and not (found and all("definite" in x for x in found)) else "adjective"
        found = [x.replace("adjective", part) for x in found if part == "adjective" or "definite" not in x]
        yield word, (lemma, part), found or [part]
        if degree and "definite" in str(found):
            yield f"vis{word}", (lemma, part), [x.removesuffix(" comparative") for x in found]


def _analyses(dictionary: Dictionary, counts: dict[str, float]) -> dict[str, list[Analysis]]:
    """Returns the readings of the forms that occur in texts, and of the other forms of their nouns and verbs."""
    found: dict[str, list[Analysis]] = defaultdict(list)
    starts = {word[:size] for word in counts for size in range(len(word) + 1)}
    for entry in dictionary.entries:
        if entry.lemma.lower()[:-3] in starts or "lietv" in entry.tags:
            forms = [each for each in dictionary.forms(entry.lemma.lower(), entry.flags) if each[0].isalpha()]
            is_seen = sum(word in counts for word, _ in forms) > ("darb" in entry.tags)
            for form in forms if is_seen or "lietv" in entry.tags else ():
                for word, lexeme, readings in _readings(entry, *form):
                    is_negated = "-" in entry.flags and (lexeme[1] == "verb" or f"ne{word}" in counts)
                    for each in [word, f"ne{word}"][: 1 + is_negated]:
                        if each in counts or (each == word and lexeme[1] == "noun") or len(str(readings)) < 16:
                            found[each] += (Analysis(lexeme, re.sub("^noun \\w+", "", x), x) for x in readings)
    return {word: list(dict.fromkeys(each)) for word, each in found.items() if each}


def _kin(verb: str) -> list[str]:
    """A verb is like those with its root, and then like those with its suffix."""
    return [f"-{_PREFIX.sub('', verb)}", f"--{verb[-3:]}"]


def examples(corpora: Path) -> Iterator[training.Example]:
    conllu = treebanks.without_numbers(training.lines(corpora / "spoken/lv/treebank/lv_fullstack-train.conllu.gz"))
    tokens, counts = treebanks.tokens(conllu), training.word_counts("lv")
    counts |= {word: 3.0 * count for word, count in Counter(x.word for x in tokens).items() if word not in counts}
    dictionary = Dictionary(*(training.lines(corpora / f"morphology/lv-hunspell/lv_LV.{x}.gz") for x in ("aff", "dic")))
    dictionary.entries.append(Entry("tūkstotis", ("Q", "q"), "po:lietv2r"))  # The dictionary does not decline it.
    analyses = treebanks.completed(_analyses(dictionary, counts), tokens)
    learned = government.Government([(Counter(government.in_treebank(conllu, lambda _: False)), 2.0)], _kin)
    listed = government.listed(_TABLES / "verbs.tsv")
    persons = _PERSONS | {each.lemma for each in dictionary.entries if "x" in each.flags}

    def takes(verb: Analysis) -> Label:
        return () if verb.tags == "impersonal" else listed.get(verb.lexeme[0], learned.label(verb.lexeme[0]))

    for name, word, label, weight in training.examples(analyses, counts, cache(takes)):
        yield name, word, label, weight
        if name == training.WORDS:
            lemmas = [x.lexeme[0].split()[0] for x in analyses[word] if x.lexeme[1] == "noun" and x.tags in label]
            yield training.PERSONS, word, ("person",) * any(x in persons or _PERSON.search(x) for x in lemmas), weight


if __name__ == "__main__":
    training.main(__doc__, examples, _TABLES, _PENALTIES, _MOST_LABELS)
