"""What the words on the left say about the case of a number."""

from functools import cache

from textnorm.fst.build import Context, Fst, maybe, one_of, repeat, seq

from ..common.latin import GAP, OPENING, WORD_START, any_case, capitalized
from .morphology import ACC, DAT, FEW, GEN, INS, LOC, NOM, ONE, Case
from .nouns import each_then_gap
from .numerals import last_cardinal_word
from .writing import LETTER, UPPER, ending_in, listed, table, words

# The cost of each kind of evidence. `agreement` prices the right side on the same scale.
PREPOSITION = 0
NEIGHBOUR = 10
VERB = 20
FAR_PREPOSITION = 25
NO_EVIDENCE = 40
# Among cases that the evidence does not tell apart
PRIOR = {NOM: 0, ACC: 4, GEN: 5, INS: 6, DAT: 7, LOC: 8}

FILLERS = each_then_gap(words("filler"), 0)
CONJUNCTION = one_of(seq(",", GAP), seq(GAP, one_of("ir", "ar", "arba", "bei"), GAP))
_PREFIX = seq(
    maybe(one_of("ap", "at", "į", "iš", "nu", "pa", "par", "per", "pra", "pri", "su", "už")), maybe(one_of("si", "isi"))
)
_ADJECTIVE_ENDINGS = {
    GEN: "ųjų",
    DAT: "iesiems osioms usiems",
    ACC: "uosius ąsias usius usias inius",
    INS: "aisiais osiomis",
    LOC: "uosiuose osiose",
}


def after_word(word: Fst, then: Fst = FILLERS) -> Fst:
    """A left cue: the whole word, a space, and what may stand between it and the match."""
    return seq(WORD_START, word, GAP, then).optimize()


@cache
def preposition(case: Case) -> Fst:
    return words(f"preposition.{case}")


def _verb_forms(entry: str) -> list[str]:
    """The active forms that are likely before a quantity."""
    infinitive, present, past = entry.split("/")
    root = infinitive.removesuffix("s").removesuffix("ti")
    future = root if root.endswith(("s", "š")) else root + "s"
    stem = past[:-1]
    finite = [form + person for form in (present, past, future + "i") for person in ("", "me", "te")]
    first_person = [present[:-1] + "u", stem + ("iau" if past.endswith("ė") else "au")]
    participles = [stem + ending for ending in ("ęs", "ę", "usi", "usios", "us")]
    participles += [present.removesuffix("a") + ending for ending in ("antis", "anti", "antys", "ant", "ntis")]
    return [infinitive, future, root + "tų", root + "davo", root + "kite", *finite, *first_person, *participles]


@cache
def _verbs(*labels: str) -> Fst:
    entries = [entry for row in table("verbs") if row["case"] in labels for entry in row["verbs"].split()]
    forms = [form for entry in entries for form in _verb_forms(entry)]
    prefixed = seq(_PREFIX, one_of(forms)).optimize()
    return one_of(
        prefixed,
        map(capitalized, forms),
        seq(one_of("Ap", "At", "Į", "Iš", "Nu", "Pa", "Pri", "Su", "Už"), one_of(forms)),
    )


@cache
def _cues(case: Case) -> list[tuple[int, Fst]]:
    cues = [(NO_EVIDENCE, WORD_START)]
    if case is NOM:
        return cues
    neighbours = one_of(words(f"governor.{case}"), ending_in(_ADJECTIVE_ENDINGS[case], LETTER))
    by_object = {ACC: _verbs("object"), GEN: seq(any_case(["ne", "nebe"]), _verbs("object"))}
    verbs = one_of(_verbs(case), by_object.get(case, []))
    # tarp dviejų ir 10: the number before has been read already, and shows its case.
    numeral = one_of(last_cardinal_word(case, count) for count in (ONE, FEW))
    return [
        *cues,
        (PREPOSITION, after_word(preposition(case), seq(FILLERS, maybe(OPENING)))),
        (NEIGHBOUR, after_word(neighbours)),
        (VERB, after_word(verbs)),
        *([] if case is ACC else [(VERB, seq(WORD_START, numeral, CONJUNCTION).optimize())]),
    ]


@cache
def governed(case: Case) -> Context:
    """The left context of a quantity in this case."""
    return Context(*((cost + PRIOR[case], cue) for cost, cue in _cues(case)))


@cache
def by_preposition(case: Case, default: Case, between: str = "nothing") -> Context:
    """The left context of a phrase that is in `default` unless a preposition says otherwise."""
    prior = 0 if case is default else PRIOR[case] + 1
    cues = [(NO_EVIDENCE + prior, WORD_START), (PREPOSITION + prior, _near_preposition(case))]
    if between == "modifiers":
        cues.append((FAR_PREPOSITION + prior, _far_preposition(case)))
    return Context(*cues)


@cache
def definite_preposition(case: Case) -> Fst:
    """Before a date or a named thing, po takes the genitive and už the accusative."""
    unwanted = {GEN: ("už",), ACC: ("po", "kas")}.get(case, ())
    return any_case([each for each in listed("words", f"preposition.{case}") if each not in unwanted])


@cache
def _near_preposition(case: Case) -> Fst:
    return after_word(definite_preposition(case), seq(maybe(one_of("pat", "maždaug"), GAP), maybe(OPENING)))


@cache
def _far_preposition(case: Case) -> Fst:
    """pagal šio įstatymo 5 str."""
    modifier = one_of(ending_in("o os ės aus ies ų", LETTER), repeat(UPPER, 2), "to", "dvidešimt", "šimtas")
    return after_word(definite_preposition(case), each_then_gap(modifier, 1))
