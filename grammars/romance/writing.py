"""The written task of a Romance language."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import pynini

from textnorm.fst.build import (
    Context,
    Fst,
    Grammar,
    Rule,
    cross,
    delete,
    inputs,
    insert,
    join,
    mapping,
    maybe,
    one_of,
    repeat,
    seq,
    without,
)
from textnorm.fst.build.builders import ANY_BYTE
from textnorm.grammar import Features, Language, written
from textnorm.grammar.addresses import address_rules
from textnorm.grammar.costs import CERTAIN, SPECIFIC, USUAL
from textnorm.grammar.digits import between, digits, integer, padded, roman
from textnorm.grammar.edges import END, WORD_END, after, before
from textnorm.grammar.evaluation import patterns_of
from textnorm.grammar.guards import heard
from textnorm.grammar.inverse import SMALLEST, Inverse, invert_lowercase, lower
from textnorm.grammar.language import MOST_DIGITS
from textnorm.grammar.numerals import cardinal, ordinal
from textnorm.grammar.writing import inverse_of, unit_words, with_variants

# A hyphen reads as a space in the written task, so its machines have none.
_NO_HYPHEN = repeat(one_of(without(ANY_BYTE, "-"), cross("-", " ")), 0)
_NO_WORD = without(WORD_END, " ", "-", "'")


def _heard_form(spoken: Fst) -> Fst:
    return (_NO_HYPHEN.copy().invert() @ invert_lowercase(spoken)).optimize()


def inverse_for(varieties: Sequence[Language], others: Iterable[Fst] = ()) -> Inverse:
    """Accepts the number names of all the varieties, and `others`. The first variety gives the layout."""
    language, numbers = varieties[0], integer(MOST_DIGITS)
    named = {
        id(found): found
        for each in varieties
        for form in each.system.forms("gender")
        for found in [cardinal(each, numbers, form)]
    }
    whole = one_of(map(_heard_form, named.values()), others)
    digit = (whole @ digits(1)).optimize()
    inverse = inverse_of(language, whole, without(inputs(digit), heard(language, "no digit")) @ digit)
    words = one_of(
        without(inverse.words, seq(repeat(ANY_BYTE, 0), "-", repeat(ANY_BYTE, 0))), heard(language, "number")
    )
    return replace(
        inverse,
        places=_places(language, inverse),
        words=words,
        scales=lower(language.tables.listed("heard", "multiplier")),
    )


def _places(language: Language, inverse: Inverse) -> Fst:
    """The places are said in groups. The fewest groups win, so that vingt six is 26 and not 206."""
    points = mapping({f" {language.tables.word('comma')} ": ",", f" {language.tables.word('dot')} ": "."})
    group = one_of(inverse.digit, inverse.within(10, 999))
    return seq(points, join(group, seq(delete(" "), pynini.accep("", weight=1)))).optimize()


def write(language: Language, inverse: Inverse, own: Iterable[Rule] = (), tight: str = "°") -> Grammar:
    rules = [
        *address_rules(language, inverse.digit),
        *own,
        *_ordinals(language, inverse),
        *_fractions(language, inverse),
        *_others(language, inverse),
    ]
    return written(language, rules, inverse, tight=tight)


def _pattern(language: Language, pattern: str, form: Features | None = None) -> Fst:
    return patterns_of(language).machine(pattern, form or Features())


def _ordinals(language: Language, inverse: Inverse) -> Iterator[Rule]:
    forms = [
        (form, _heard_form(ordinal(language, integer(6), form))) for form in language.system.forms("gender number")
    ]
    marks = [(machine, _pattern(language, "written-mark", form)) for form, machine in forms]
    # A word that has several forms gets the mark of the first.
    marked, seen = Fst(), Fst()
    for machine, mark in marks:
        marked, seen = one_of(marked, without(inputs(machine), seen) @ machine @ mark), one_of(seen, inputs(machine))
    marked = with_variants(language, marked, "ordinal variant")
    # Una décima is a tenth of a point, and dos centésimas is no rank.
    no_count = Context(inverse.start.cues[0][1], unless=after(one_of(digits(1), inverse.words)))
    yield inverse.rule("ordinal", "ordinal", marked, before=no_count)
    yield from inverse.small("ordinal", marked, repeat(without(ANY_BYTE, digits(1))))
    bare = one_of(machine for _, machine in forms)
    century = one_of(bare, inverse.whole) @ roman(range(1, 22)).invert()
    if (word := heard(language, "century before")).num_states():
        yield inverse.rule("roman", "century", century, before=Context(after(word)), cost=SPECIFIC)
    if (word := heard(language, "century after")).num_states():
        numeral = bare @ roman(range(1, 22)).invert() @ _pattern(language, "century-mark")
        yield inverse.rule("roman", "century", numeral, after=Context(before(word)), cost=SPECIFIC)


def _fractions(language: Language, inverse: Inverse) -> Iterator[Rule]:
    one, several = (_heard_form(_pattern(language, "part", Features(number=number))) for number in ("sg", "pl"))
    coins = lower(*(coin.usual_forms for coin in map(language.coin, language.units) if coin))  # dieci centesimi
    one, several = (without(inputs(each), coins) @ each for each in (one, several))
    article = cross(seq(inputs(inverse.within(1, 1)), " "), "1/")
    fraction = one_of(seq(article, one), seq(inverse.within(2, 99), cross(" ", "/"), several)).optimize()
    # Before a noun, the same word is an ordinal: un cinquième but.
    no_noun = Context(_NO_WORD, before(heard(language, "of")), seq(" ", heard(language, "elided of")))
    yield inverse.rule("fraction", "fraction", inverse.sign, fraction, after=no_noun, cost=USUAL + 2)
    yield Rule(
        "fraction",
        "unsure",
        inputs(seq(inverse.within(2, 99), " ", several)),
        before=inverse.start,
        after=END,
        cost=USUAL + 3,
        keep=True,
    )
    link = cross(seq(" ", heard(language, "and"), " "), " ")
    proper = (fraction @ one_of(f"{top}/{bottom}" for bottom in range(2, 11) for top in range(1, bottom))).optimize()
    yield inverse.rule(
        "fraction", "mixed", inverse.sign, inverse.within(1, 19), link, proper, after=no_noun, cost=USUAL + 2
    )
    if (link := lower(language.tables.listed("words", "and a fraction"))).num_states():  # veinte con tres quintos
        whole = inverse.within(1, 999), cross(seq(" ", link, " "), " ")
        yield inverse.rule("fraction", "mixed.with", inverse.sign, *whole, proper, after=no_noun, cost=USUAL + 2)
    yield from inverse.everyday(inputs(fraction @ seq(digits(1), "/", between(2, 4))))


def _others(language: Language, inverse: Inverse) -> Iterator[Rule]:
    months = lower(row["name"] for row in language.tables.rows("months"))
    month = Context(before(maybe(heard(language, "of"), " "), months))
    yield inverse.rule(
        "date", "day", one_of(inverse.within(2, 31), _pattern(language, "heard-first")), after=month, cost=SPECIFIC
    )
    # The number one is also the article: un metro, una libra.
    article = seq(heard(language, "article"), " ", without(unit_words(language), heard(language, "sure unit")))
    kept = Rule("measure", "article", article, before=inverse.start, after=END, cost=SPECIFIC - 5, keep=True)
    yield from (replace(kept, when={"smallest": smallest}) for smallest in SMALLEST if int(smallest) > 1)
    # Al menos tres is no negative number, and nor is todos menos uno.
    yield Rule("cardinal", "no-minus", heard(language, "no minus"), before=inverse.start, after=END, keep=True)
    for unit in language.units:
        if language.coin(unit) and "word" not in unit.use:
            link = seq(" ", lower(unit.noun.usual_forms), " ", maybe(heard(language, "before coins"), " "))
            amount = [inverse.counting, cross(link, language.point), inverse.within(10, 99)]
            sign = unit.written[0]
            body = (
                [insert(sign + " " * ("apart" in unit.use)), *amount]
                if "first" in unit.use
                else [*amount, insert(f" {sign}")]
            )
            yield inverse.rule("money", "coins", inverse.sign, *body, after=Context(_NO_WORD), cost=CERTAIN + 1)


def clock_rules(language: Language, inverse: Inverse, separator: str = ":") -> Iterator[Rule]:
    """Times of day, by the patterns whose names start with `heard`."""

    def minutes(name: str) -> Fst:
        number = (inverse.counting @ between(1, 59)).optimize()
        return one_of(
            _pattern(language, f"heard-{name}-words"),
            seq(_pattern(language, f"heard-{name}"), number, delete(maybe(" ", heard(language, "minutes")))),
        )

    hours = (inverse.counting @ between(0, 24)).optimize()
    named = _pattern(language, "heard-hour-name")
    said = one_of(seq(hours, delete(seq(" ", heard(language, "hours")))), named)
    past = seq(insert(separator), minutes("past") @ padded())
    rest = mapping((str(value), f"{separator}{60 - value}") for value in range(1, 30))
    earlier = mapping((str(value), str({0: 23, 1: 12}.get(value, value - 1))) for value in range(25))
    # Las dos menos diez would be la 1:50, with another article.
    same_article = without(between(0, 24), heard(language, "changes article")) @ earlier
    no_amount = inverse.end(before(one_of(unit_words(language), heard(language, "counted"))))
    article = seq(repeat(ANY_BYTE, 0), " ", heard(language, "article"))
    article = without(article, seq(repeat(ANY_BYTE, 0), " ", inputs(inverse.within(21, 59))))
    cue = heard(language, "before hour")
    announced = Context(after(cue), unless=after(heard(language, "between"), " ", cue))
    ways = [("announced", one_of(said, hours), announced), ("named", named, inverse.start)]
    for name, hour, start in ways if cue.num_states() else [("named", said, inverse.start)]:
        if hour.num_states():
            rule = inverse.rule("time", name, hour, past, before=start, after=no_amount, cost=SPECIFIC - 2)
            # In "six heures un panel", un is the article.
            yield replace(rule, only=without(repeat(ANY_BYTE), article))
            yield replace(rule, only=article, after=Context(_NO_WORD, before(heard(language, "after hour"))))
            yield replace(rule, name=f"{name}.to", body=[hour @ same_article, minutes("to") @ rest])
    if (link := _pattern(language, "heard-ahead")).num_states():  # diez para las doce
        fives = one_of(
            inverse.within(5, 25) @ one_of("5", "10", "15", "20", "25"), cross(heard(language, "quarter"), "15")
        )
        hour = one_of(hours, named) @ earlier
        body = fives @ rest, delete(maybe(" ", heard(language, "minutes"))), link, hour
        rule = inverse.rule("time", "ahead", *body, order=(3, 0, 1, 2), after=no_amount, cost=SPECIFIC - 2)
        # The hour keeps its article, unless the phrase has one already: son las 11:50.
        yield replace(rule, body=[*body[:3], hour @ _pattern(language, "hour-article")])
        yield replace(rule, before=Context(after(cue)), cost=SPECIFIC - 3)
