"""Reads the words of a treebank in Universal Dependencies, with our tags."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .readings import Analysis

_PARTS = {"NOUN": "noun", "PROPN": "name", "ADJ": "adjective", "DET": "adjective", "PRON": "pronoun", "ADV": "adverb"}
_PARTS |= {"ADP": "preposition", "CCONJ": "conjunction", "SCONJ": "conjunction", "PART": "particle", "NUM": "numeral"}
_PARTS |= {"VERB": "verb", "AUX": "verb"}
_VERB_FORMS = {"Mood=Nec": "impersonal", "Form=Inf": "infinitive", "Form=Conv": "gerund", "Voice=Pass": "passive"}
_VERB_FORMS |= {"Form=Part": "participle", "Person=[12]|Mood=Imp": "personal", "": "finite"}
_TAGS = {f"Gender={each}": each.lower() for each in ("Masc", "Fem", "Neut")}
_TAGS |= {"Number=Sing": "sg", "Number=Coll": "sg", "Number=Plur": "pl", "Number=Ptan": "pl"}
_TAGS |= {f"Case={each}": each.lower() for each in ("Nom", "Gen", "Dat", "Acc", "Ins", "Loc")}
_TAGS |= {"Definite=Def": "definite", "Degree=Cmp": "comparative"}
_OPEN = "noun", "name", "adjective", "verb"
_LEAST_USES = 5


class Token(NamedTuple):
    word: str
    lemma: str
    kind: str  # the part of speech of the lexeme, or "" where we have none
    features: str

    def tags(self) -> list[str]:
        part = self.kind
        if part == "verb":
            part = next(tag for pattern, tag in _VERB_FORMS.items() if re.search(pattern, self.features))
        if part in ("preposition", "finite", "personal"):
            return [part]
        return [part, *(tag for feature, tag in _TAGS.items() if feature in self.features)]


def tokens(conllu: str) -> list[Token]:
    """Returns the words that have only letters, in lower case."""
    rows = (line.split("\t") for line in conllu.splitlines() if line[:1].isdigit())
    return [Token(row[1].lower(), row[2].lower(), _PARTS.get(row[3], ""), row[5]) for row in rows if row[1].isalpha()]


def without_numbers(lines: Iterable[str]) -> str:
    """Drops the sentences with a numeral or a digit, which are test data."""
    number = re.compile(r"^\d+\t([^\t]*\d|.*\tNUM\t|.*NumType=)", re.MULTILINE)
    return "\n\n".join(sentence for sentence in "\n".join(lines).split("\n\n") if not number.search(sentence))


def completed(analyses: Mapping[str, list[Analysis]], text: Iterable[Token]) -> dict[str, list[Analysis]]:
    """Adds the parts of speech that a dictionary lacks for a word, and the share of each in the treebank."""
    uses: dict[str, list[Token]] = defaultdict(list)
    for token in text:
        uses[token.word] += [token] * bool(token.kind)
    result = dict(analyses)
    for word, seen in uses.items():
        found, kinds = list(analyses.get(word, ())), Counter(each.kind for each in seen)
        known = {each.lexeme[1] for each in found}
        for each in seen:
            is_new = each.kind not in known and (not known or each.kind not in _OPEN or kinds[each.kind] > 2)
            tags = " ".join(each.tags())
            found += [Analysis((each.lemma, each.kind), tags, tags)] * is_new
        found = list(dict.fromkeys(found))
        if len(seen) >= _LEAST_USES:
            sizes = Counter(each.lexeme[1] for each in found)
            found = [each._replace(attested=kinds[each.lexeme[1]] / sizes[each.lexeme[1]]) for each in found]
        result |= {word: found} if found else {}
    return result
