"""The written task's option `separators`, which groups the digits of large numbers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from textnorm.fst.build import Context, Rule, maybe, one_of, seq
from textnorm.grammar.costs import USUAL
from textnorm.grammar.digits import between, digits, grouped
from textnorm.grammar.edges import after
from textnorm.grammar.guards import heard
from textnorm.grammar.inverse import Inverse, lower
from textnorm.grammar.language import Language


def with_separators(language: Language, inverse: Inverse, rules: Iterable[Rule]) -> Iterator[Rule]:
    """Yields the rules. One that writes a whole number comes twice, once for each value of the option."""
    if not language.separators:
        yield from rules
        return
    in_threes = grouped(language.separators[0], 1, 5).invert()
    grouping = one_of(digits(1, 3), in_threes if inverse.grouping is None else inverse.grouping)
    machines = {id(each): each for each in (inverse.whole, inverse.counting)}
    twins = {key: (machine @ grouping).optimize() for key, machine in machines.items()}
    for rule in rules:
        if rule.keep or not any(id(part) in twins for part in rule.parts):
            yield rule
            continue
        yield replace(rule, when={**rule.when, "separators": "off"})
        parts = [twins.get(id(part), part) for part in rule.parts]
        yield replace(rule, body=parts, when={**rule.when, "separators": "on"})
    yield from (replace(rule, when={"separators": "on"}) for rule in _names(language, inverse))


def _names(language: Language, inverse: Inverse) -> Iterator[Rule]:
    """A year or the number of a room has no separator."""
    no_count = inverse.end(inverse.before(lower(language.tables.listed("words", "counted"))))
    if (recent := inverse.within(2001, 2099)).num_states():
        yield inverse.rule("cardinal", "year", recent, after=no_count, cost=USUAL - 2)
    dated = one_of(heard(language, "year"), lower(row["name"] for row in language.tables.rows("months")))
    for name, cues, numbers, cost in (
        ("year", dated, between(1000, 2699), USUAL - 3),  # the Buddhist era too
        ("label", heard(language, "label"), digits(4, 6), USUAL - 4),
    ):
        if cues.num_states() and (body := (inverse.whole @ numbers).optimize()).num_states():
            before = Context(after(cues) if language.space else seq(cues, maybe(" ")))
            yield inverse.rule("cardinal", name, body, before=before, after=no_count, cost=cost)
