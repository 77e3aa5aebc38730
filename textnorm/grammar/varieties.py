"""Several varieties of a language in one table, which stores once all that they have in common."""

import hashlib
from collections.abc import Hashable, Mapping
from dataclasses import replace

from textnorm.fst.build import Context, Fst, Grammar, Rule, mapping, one_of, repeat, seq, text, unpacked
from textnorm.fst.build.builders import ANY_BYTE
from textnorm.grammar.characters import other_than
from textnorm.grammar.sharing import once

_VARIETY = "variety"


def varied(
    grammars: Mapping[str, Grammar], aliases: Mapping[str, str] | None = None, option: str = _VARIETY
) -> Grammar:
    """Returns one grammar with the option `variety`, which a subtag of the language's tag also sets.

    Args:
        grammars: Each variety's grammar, by its script or region. The first is the default.
        aliases: For a variety, the other subtags that choose it, separated by spaces.
        option: Another name for the option. No subtag sets that.
    """
    order: list[Hashable] = []
    owners: dict[Hashable, dict[str, Rule]] = {}
    for name, grammar in grammars.items():
        # A tie goes to the earlier rule, so a new rule stands right after the one before it in its own grammar.
        place = 0
        for rule in grammar.rules:
            key = _content(rule)
            if key not in owners:
                order.insert(place, key)
            owners.setdefault(key, {}).setdefault(name, rule)
            place = order.index(key) + 1
    first = next(iter(grammars.values()))
    rules = []
    for found in map(owners.__getitem__, order):
        own = [replace(rule, when={**rule.when, option: name}) for name, rule in found.items()]
        rules += own if len(found) < len(grammars) else [next(iter(found.values()))]
    subtags = {
        subtag.lower(): {option: name} for name in grammars for subtag in [name, *(aliases or {}).get(name, "").split()]
    }
    words = {
        word: value for grammar in reversed(list(grammars.values())) for word, value in grammar.number_words.items()
    }
    return replace(
        first,
        rules=rules,
        options={**first.options, option: list(grammars)},
        subtags=subtags if option == _VARIETY else {},
        number_words=words,
    )


def transliterated(grammar: Grammar, characters: Mapping[str, str]) -> Grammar:
    """Returns the grammar that writes other characters in place of these."""
    changed, anything = one_of(list(characters)), repeat(ANY_BYTE, 0)
    rewrite = repeat(one_of(mapping(characters), other_than(changed)), 0).arcsort()
    holds_one = seq(anything, changed, anything).optimize().arcsort()

    def rewritten(part: Fst | str) -> Fst | str:
        plain = unpacked(text(part))
        return (plain @ rewrite).optimize() if (plain @ holds_one).num_states() else part

    rules = [
        rule if rule.keep else replace(rule, body=[once(rewritten, part) for part in rule.parts])
        for rule in grammar.rules
    ]
    return replace(grammar, rules=rules)


def _digest(machine: Fst | str) -> bytes:
    return hashlib.sha256(text(machine).write_to_string()).digest()


def _of_context(context: Context) -> Hashable:
    cues = tuple((cost, once(_digest, cue)) for cost, cue in context.cues)
    return cues, context.unless is None or once(_digest, context.unless), tuple(map(id, context.clause))


def _content(rule: Rule) -> Hashable:
    machines = tuple(part is None or once(_digest, part) for part in [*rule.parts, rule.only])
    plain = rule.kind, rule.name, rule.cost, rule.keep, tuple(rule.order), tuple(rule.when.items())
    return plain, machines, _of_context(rule.before), _of_context(rule.after)
