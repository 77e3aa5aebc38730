"""The spoken task: a rule for each row of the pattern tables, in each distinct form."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from textnorm.core.errors import GrammarError, unknown
from textnorm.fst.build import Context, Fst, Grammar, Rule, seq
from textnorm.fst.build.rules import NOWHERE
from textnorm.grammar.definitions import PatternRow
from textnorm.grammar.evaluation import Patterns, patterns_of
from textnorm.grammar.features import Features
from textnorm.grammar.language import Language, kind_of

# Of two rules that cost the same, the earlier wins. A language's own families come before all of these.
_SHARED_FAMILIES = "roman capitals addresses codes quantities units agreement cardinals numbers signs abbreviations"
_FLAGS = ("signed", "keep", "candidate")


def spoken(language: Language, own: Iterable[Rule] = ()) -> Grammar:
    """Returns the grammar that reads a language aloud. `own` are rules written in Python, which come first."""
    patterns = patterns_of(language)
    rules = [*own, *(rule for row in _rows(patterns) for rule in _rules(patterns, row))]
    for place in sorted(patterns.built_in.unused_places):
        raise GrammarError(f"no pattern reads the abbreviations whose place is {place!r}. Correct it, or add a rule.")
    start, end = (patterns.context(name) if language.cased else None for name in ("sentence-start", "sentence-end"))
    return Grammar(
        language.name,
        rules,
        equivalents=language.alphabet.equivalents,
        spaced=bool(language.space),
        sentence_start=start or NOWHERE,
        sentence_end=end or NOWHERE,
        options=language.options,
        legacy_encoding=language.legacy_encoding,
        # Without spaces, a number word cannot be told from a part of another word.
        number_words=language.number_words if language.space else {},
        tagger=patterns.clauses.tagger,
    )


def _rows(patterns: Patterns) -> Iterator[PatternRow]:
    language, shared = patterns.language, _SHARED_FAMILIES.split()
    unused = ["cardinals" if language.tables.rows("paradigms") else "agreement"]
    unused += [] if language.cased else ["roman", "capitals"]
    for family in [*(each for each in patterns.families if each not in shared), *shared]:
        yield from (row for row in patterns.families[family] if not (row.is_shared and family in unused))


def _rules(patterns: Patterns, row: PatternRow) -> Iterable[Rule]:
    distinct: dict[object, Rule] = {}
    with row.named_in_errors():
        for flag in set(row.cells["flags"].split()) - set(_FLAGS):
            raise GrammarError(str(unknown("flag", flag, _FLAGS)))
        for form in patterns.language.system.forms(row.cells["for"]):
            for rule in _in_form(patterns, row.cells, form):
                distinct.setdefault(_identity(rule), rule)
        # A shared row may ask for a table that the language does not have.
        if not distinct and not row.is_shared:
            raise GrammarError("the row gives no rule, since its pattern or a context matches nothing. Check them.")
    return distinct.values()


def _identity(rule: Rule) -> object:
    cues = [
        (id(each.unless), *map(id, each.clause), *((cost, id(cue)) for cost, cue in each.cues))
        for each in (rule.before, rule.after)
    ]
    return rule.kind, rule.cost, id(rule.only), *map(id, rule.parts), *cues, *rule.when.items()


def _in_form(patterns: Patterns, cells: dict[str, str], form: Features) -> Iterator[Rule]:
    language, flags = patterns.language, cells["flags"].split()
    for body in patterns.bodies(cells["pattern"], form):
        before = NOWHERE if "candidate" in flags else patterns.context(cells["before"], form)
        after = patterns.context(cells["after"], form)
        only = patterns.machine(cells["only"], form) if cells["only"] else None
        if before is None or after is None or (only is not None and not only.num_states()):
            return
        rule = Rule(
            *_names(language, cells["name"], form),
            [part for item in body for part in item],
            order=_order(body, cells["order"]),
            only=only,
            before=before,
            after=after,
            cost=patterns.cost(cells["cost"], form),
            keep="keep" in flags,
            when={name: form[name] for name in language.options if name in form},
            tags=frozenset({"case": language.system.values["case"][0], **form}.values()),
        )
        yield rule
        # Nothing governs a case across the sign, so the default case is the only one.
        if "signed" in flags and ("case" not in form or language.system.fits(form, "base")):
            yield from negative(patterns, rule)


def negative(patterns: Patterns, rule: Rule) -> Iterator[Rule]:
    """Yields the rule for the same number with a minus sign, unless the language reads that sign apart."""
    if (minus := patterns.machine("minus")).num_states():
        only = None if rule.only is None else seq("-", rule.only)
        order = [0, *(index + 1 for index in rule.order)] if rule.order else ()
        free = Context(patterns.machine("free"))
        yield replace(
            rule, name=f"{rule.name}.negative", body=[minus, *rule.parts], order=order, only=only, before=free
        )


def _names(language: Language, cell: str, form: Features) -> tuple[str, str]:
    """Returns a rule's class and its name. `{agreement}` leaves out the defaults of all but the first feature."""
    values, inherent = language.system.values, language.system.inherent
    shown = [form[name] for name in inherent if name in form and (name == inherent[0] or form[name] != values[name][0])]
    fields = {**form, "agreement": ".".join(shown), "kind": kind_of(form)}
    try:
        kind, _, name = cell.format_map(fields).partition("/")
    except (KeyError, ValueError, IndexError):
        raise GrammarError(
            f"the name {cell!r} shows a feature that the row does not have. Add it under 'for'."
        ) from None
    return kind, name.replace("..", ".")


def _order(body: list[list[Fst]], cell: str) -> list[int]:
    """The cell counts the items of the pattern from 1, and an item may stand for several parts."""
    if cell and sorted(cell.split()) != sorted(str(number + 1) for number in range(len(body))):
        raise GrammarError(f"its order must list each of the numbers 1 to {len(body)} once.")
    owners = [str(number) for number, item in enumerate(body, 1) for _ in item]
    return [index for number in cell.split() for index, owner in enumerate(owners) if owner == number]
