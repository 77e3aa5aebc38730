"""The repairs that all the scripts share. A rule's name is the reason that `textnorm check` gives."""

from collections.abc import Iterable, Iterator

import unicodedata2

from textnorm.fst.build import Context, Fst, Grammar, Rule, cross, delete, mapping, maybe, one_of, repeat, seq, without
from textnorm.fst.build.unicode import matching
from textnorm.grammar.characters import JOINER, NFC_AGAIN, NFC_FIRST, ZWJ, ZWNJ, ZWSP, from_level, other_than

from .letters import Script

LEVELS = ["appearance", "repair", "spelling"]
GENERAL = 10  # the cost of a rule that a language's own may overrule
_PLACEHOLDER = one_of("\u25cc", "\u00a0")  # on which a mark is shown alone


def grammar(
    name: str,
    script: Script,
    appearance: Iterable[Rule] = (),
    repair: Iterable[Rule] = (),
    spelling: Iterable[Rule] = (),
) -> Grammar:
    """Takes the language's own rules for each level."""
    by_level = (
        [*appearance, *_lookalikes(script), *_order(script), *_joiners(script)],
        [*repair, *_strays(script)],
        spelling,
    )
    rules = [
        rule for level, own in zip(LEVELS, by_level, strict=True) for rule in from_level("level", LEVELS, level, own)
    ]
    return Grammar(name, rules, spaced=False, options={"level": LEVELS}, first=NFC_FIRST, then=NFC_AGAIN)


def _doubled(marks: Iterable[str]) -> Fst:
    return one_of(seq(mark, delete(repeat(mark))) for mark in marks)


def _lookalikes(script: Script) -> Iterator[Rule]:
    if parts := script.pairs("parts"):
        yield Rule("lookalike", "one character typed as its parts", mapping(parts), cost=GENERAL)
    halves = {sign: unicodedata2.normalize("NFD", sign) for sign in script.signs}
    backwards = {halves[1] + halves[0]: sign for sign, halves in halves.items() if len(halves) == 2}
    # In Sinhala the second half can be the virama, which ends a syllable.
    if backwards := {typed: sign for typed, sign in backwards.items() if typed[0] != script.virama}:
        yield Rule("order", "the halves of a vowel sign in the wrong order", mapping(backwards), cost=GENERAL)
    # A second mark that takes no room is drawn over the first.
    unseen = [mark for mark in script.marks if unicodedata2.category(mark) == "Mn"]
    yield Rule("doubled", "a mark typed twice", _doubled(unseen), cost=GENERAL + 1)
    if hidden := script.pairs("hidden"):
        yield Rule("doubled", "a mark hidden under the same stroke", mapping(hidden), cost=GENERAL + 1)


def _order(script: Script) -> Iterator[Rule]:
    def swapped(reason: str, first: Fst, second: Fst, before: Fst | str = "") -> Iterator[Rule]:
        if first.num_states() and second.num_states():
            body = [repeat(first), repeat(second)]
            yield Rule("order", reason, body, order=(1, 0), before=Context(before), cost=GENERAL + 2)

    sign, modifier = one_of(script.signs), one_of(script.modifiers)
    yield from swapped("a nasal or visarga before its vowel sign", modifier, sign)
    yield from swapped("a nukta after a mark", one_of(sign, modifier), script.nukta, script.takes_nukta)
    moon = one_of(each for each in script.modifiers if "CANDRABINDU" in unicodedata2.name(each))
    beside = one_of(each for each in script.modifiers if unicodedata2.category(each) == "Mc")
    yield from swapped("a candrabindu after an anusvara or visarga", beside, moon)


def _joiners(script: Script) -> Iterator[Rule]:
    """A joiner matters beside the virama between two consonants."""
    invisible = one_of(JOINER, ZWSP)
    inside = Context(one_of(script.any, seq(script.any, repeat(invisible))))
    yield Rule("joiner", "a joiner that joins nothing", delete(invisible), before=inside, cost=GENERAL + 5)
    opening = Context(one_of(matching(r"[\p{P}\s\p{Nd}]")))
    yield Rule("joiner", "a joiner before a word", delete(repeat(invisible)), before=opening, after=Context(script.any))
    dead = Context(seq(script.full_consonant, script.virama))
    follows = Context(seq(repeat(invisible, 0), script.consonant))
    yield Rule("joiner", "shaping", JOINER, before=dead, after=follows, keep=True, cost=GENERAL)
    linking = Context(seq(repeat(invisible, 0), script.virama, maybe(ZWJ), script.consonant))
    yield Rule("joiner", "shaping", ZWJ, before=Context(script.full_consonant), after=linking, keep=True, cost=GENERAL)


def _strays(script: Script) -> Iterator[Rule]:
    def dropped(reason: str, mark: Fst | str, before: Fst, after: Fst | str = "") -> Rule:
        return Rule("stray", reason, delete(mark), before=Context(before), after=Context(after), cost=GENERAL + 20)

    sign, modifier, virama = one_of(script.signs), one_of(script.modifiers), script.virama
    spacing = [mark for mark in script.marks if unicodedata2.category(mark) == "Mc"]
    yield Rule("doubled", "a mark typed twice", _doubled(spacing), cost=GENERAL + 1)
    no_letter = other_than(script.any, _PLACEHOLDER, ZWJ, ZWNJ, one_of(matching(r"[\p{M}&&\p{Inherited}]")))
    yield dropped("a mark with no letter before it", one_of(script.marks), no_letter)
    if visarga := [each for each in script.listed("Visarga") if each in script.marks]:
        yield Rule(
            "lookalike", "a visarga for a colon", cross(visarga[0], ":"), before=Context(no_letter), cost=GENERAL
        )
    yield dropped("a second vowel sign", sign, sign)
    yield dropped("a vowel sign on a vowel letter", sign, one_of(script.vowel, script.listed("Consonant_Dead")))
    yield dropped("a virama with no consonant", virama, without(script.any, script.consonant, script.nukta))
    yield Rule(
        "stray", "a virama before a vowel sign or nasal", [delete(virama), one_of(sign, modifier)], cost=GENERAL + 20
    )
    if script.nukta.num_states():
        yield dropped("a nukta with no letter", script.nukta, one_of(sign, modifier, virama))


def nasal_clusters(script: Script, nasals: dict[str, str]) -> dict[str, str]:
    """Each nasal, virama and consonant of its own class, and the same written with an anusvara."""
    anusvara = next(each for each in script.modifiers if unicodedata2.name(each).endswith("SIGN ANUSVARA"))
    return {nasal + script.virama + stop: anusvara + stop for nasal, stops in nasals.items() for stop in stops}


def early_sign(script: Script, signs: Iterable[str], below: str) -> Rule:
    """A vowel sign typed where it is seen, before the consonant that hangs under its letter."""
    body = [one_of(signs), seq(script.virama, maybe(ZWJ), one_of(list(below)))]
    return Rule("order", "a vowel sign inside a conjunct", body, order=(1, 0), before=Context(script.full_consonant))
