"""Clock times: the formal count to 24, and the everyday names of the hours."""

from collections.abc import Iterator

from textnorm.fst.build import Context, Rule, cross, delete, insert, maybe, one_of, seq

from ..common.digits import digits, integer, padded_or_not, two_digits
from ..common.language import AFTER_DIGITS
from ..common.latin import GAP, NUMBER_END
from ..common.tiers import CERTAIN, SPECIFIC
from .numerals import TABLES, THAI, cardinal

FORMAL_HOUR = seq(cardinal(padded_or_not(0, 24)), insert("นาฬิกา"))
MINUTES = seq(cardinal(two_digits(1, 59)), insert("นาที"))


def everyday_hours() -> dict[int, list[str]]:
    """Each hour's names, the usual one first."""
    word = TABLES.names("cardinal") | {11: "สิบเอ็ด"}
    return (
        {0: ["เที่ยงคืน"], 12: ["เที่ยง", "เที่ยงวัน"], 13: ["บ่ายโมง", "บ่ายหนึ่งโมง", "บ่ายโมงเย็น"], 19: ["หนึ่งทุ่ม", "ทุ่ม"]}
        | {hour: [f"ตี{word[hour]}"] for hour in range(1, 6)}
        | {hour: [f"{word[hour]}โมง", f"{word[hour]}โมงเช้า"] for hour in range(6, 12)}
        | {hour: [f"บ่าย{word[hour - 12]}โมง", f"บ่าย{word[hour - 12]}"] for hour in (14, 15)}
        | {hour: [f"{word[hour - 12]}โมงเย็น"] for hour in (16, 17, 18)}
        | {hour: [f"{word[hour - 18]}ทุ่ม"] for hour in range(20, 24)}
    )


def times() -> Iterator[Rule]:
    everyday = one_of(cross(one_of(str(hour), f"{hour:02}"), names[0]) for hour, names in everyday_hours().items())
    seconds = one_of(delete(":00"), seq(delete(":"), cardinal(two_digits(1, 59)), insert("วินาที")))
    named = delete(seq(maybe(GAP), one_of("น.", "นาฬิกา")))
    colon = seq(digits(1, 2), ":", digits(2), maybe(":", digits(2)))
    for style, hour in ("formal", FORMAL_HOUR), ("colloquial", one_of(everyday, cross("24", "เที่ยงคืน"))):
        clock = seq(hour, delete(one_of(":", ".")), one_of(delete("00"), MINUTES), maybe(seconds)).optimize()
        when = {"clock": style}
        yield Rule("time", "named", [clock, named], cost=CERTAIN, when=when)
        yield Rule("time", "range", [clock, maybe(named), THAI.to, clock, named], cost=CERTAIN, when=when)
        yield Rule("time", "colon", clock, only=colon, after=AFTER_DIGITS, cost=SPECIFIC, when=when)
        yield Rule(
            "time", "range", [colon @ clock, THAI.to, colon @ clock], after=AFTER_DIGITS, cost=SPECIFIC, when=when
        )
        announced = Context(seq("เวลา", maybe("ประมาณ"), maybe(GAP)))
        no_unit = Context(NUMBER_END, unless=seq(maybe(GAP), TABLES.words("counted")))
        yield Rule("time", "announced", clock, before=announced, after=no_unit, cost=SPECIFIC, when=when)
    # 27:37 นาที
    length = [
        cardinal(integer(3)),
        cross(":", "นาที"),
        cardinal(two_digits(0, 59)),
        cross(seq(maybe(GAP), "นาที"), "วินาที"),
    ]
    yield Rule("time", "duration", length, cost=CERTAIN)
