"""Seeded sentences that hold known values, and a reader for those values that shares nothing with the grammars."""

import calendar
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from typing import NamedTuple


class Value(NamedTuple):
    """`numbers` are in the order of the text. `marks` name its units and months."""

    numbers: tuple[Decimal, ...]
    marks: tuple[str, ...] = ()


class Case(NamedTuple):
    kind: str
    text: str
    value: Value


@dataclass(frozen=True, eq=False)
class Style:
    """How a language writes values. Lists are separated by `|`, and each {} in a sentence takes a value.

    `units` and `currencies` give a regular expression for what may come back for each layout, and `scales` one for
    each power of ten. `coins` matches the hundredths of any currency. `months` lists the names as in a date.
    """

    point: str
    separator: str
    scales: dict[int, tuple[str, str]]
    units: dict[str, str]
    currencies: dict[str, str]
    coins: str
    months: str
    dates: str
    times: str
    amounts: str
    days: str
    hours: str


_METRIC = {"{} kg": "kg", "{} km": "km(?!/)", "{} cm": "cm", "{} km/h": "km/h", "{} °C": "°C|℃", "{}%": "%"}
_AMERICAN = Style(
    point=".",
    separator=",",
    scales={6: ("million", "million"), 9: ("billion", "billion"), 12: ("trillion", "trillion")},
    units=_METRIC,
    currencies={"${}": r"\$", "€{}": "€"},
    coins="cents?|pence|penny",
    months="January|February|March|April|May|June|July|August|September|October|November|December",
    dates="{y}-{m:02}-{d:02}|{name} {d}, {y}|{d} {name} {y}",
    times="{h12}:{m:02} {half}",
    amounts='{}|It was {}.|The total ({}) is final.|She wrote "{}" there.|Is it {}?|{} is the result|Result: {}; go on'
    "|It rose by {} last week.|We expected {}, but got {}.|It fell from {} down to {}.|Only {} remained|Let x = {}.",
    days="{}|It opened on {}.|By {}, all had left.|The letter ({}) is lost.|It ran from {} until {}.",
    hours="{}|We met at {} there|The train ({}) was late.|It is open from {} until {} daily",
)
STYLES = {
    "en": _AMERICAN,
    "en-GB": replace(_AMERICAN, currencies={"£{}": "£", "€{}": "€"}, dates="{d:02}/{m:02}/{y}|{d} {name} {y}"),
    "de": Style(
        point=",",
        separator=".",
        scales={6: ("Mio.", "Million(?:en)?"), 9: ("Mrd.", "Milliarden?"), 12: ("Billionen", "Billion(?:en)?")},
        units=_METRIC,
        currencies={"{} €": "€", "{} $": r"\$"},
        coins="Cent|ct",
        months="Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember",
        dates="{y}-{m:02}-{d:02}|{d:02}.{m:02}.{y}|{d}. {name} {y}",
        times="{h}:{m:02} Uhr|{h}.{m:02} Uhr",
        amounts="{}|Es waren {}, sagt sie.|Die Summe ({}) gilt.|Sie schrieb „{}“ dazu.|Sind es {}?|{} ist das Ergebnis"
        "|Er rechnet mit {} oder mehr.|Wir wollten {}, bekamen aber {}!|Es fiel von {} auf {} zurück.|Sei x = {};",
        days="{}|Es begann am {} dort.|Bis zum {} bleibt es.|Der Brief ({}) fehlt.|Es lief vom {} bis zum {} weiter.",
        hours="{}|Wir kamen um {} an.|Der Zug ({}) fehlt.|Es ist von {} bis {} offen.",
    ),
    "lt": Style(
        point=",",
        separator=" ",
        scales={6: ("mln.", r"mln\."), 9: ("mlrd.", r"mlrd\."), 12: ("trln.", r"trln\.")},
        units=_METRIC,
        currencies={"{} €": "€", "{} USD": r"\$|USD"},
        coins=r"¢|cent\w+",
        months="sausio|vasario|kovo|balandžio|gegužės|birželio|liepos|rugpjūčio|rugsėjo|spalio|lapkričio|gruodžio",
        dates="{y}-{m:02}-{d:02}|{y} m. {name} {d} d.",
        times="{h}:{m:02} val.|{h}.{m:02} val.",
        amounts="{}|Buvo {}, sakė ji.|Suma ({}) galutinė.|Ji parašė „{}“ lentoje.|Ar tai {}?|Liko tik {}|Kai x = {};"
        "|Jis gavo apie {} ir išėjo.|Tikėjomės {}, bet gavome {}!|Krito nuo {} net iki {}|Palyginti su {}, tai daug.",
        days="{}|Tai įvyko {} mieste.|Iki {} visi išvyko.|Laiškas ({}) dingo.|Veikė nuo {} iki {} kasdien.",
        hours="{}|Susitikome {} mieste.|Traukinys ({}) vėlavo.|Dirbame nuo {} iki {} kasdien.",
    ),
    "pl": Style(
        point=",",
        separator=" ",
        scales={6: ("mln", "mln"), 9: ("mld", "mld"), 12: ("bln", "bln")},
        units=_METRIC,
        currencies={"{} zł": "zł", "{} USD": r"\$|USD"},
        coins=r"gr\b|grosz\w*|cent\w*",
        months="stycznia|lutego|marca|kwietnia|maja|czerwca|lipca|sierpnia|września|października|listopada|grudnia",
        dates="{y}-{m:02}-{d:02}|{d:02}.{m:02}.{y} r.|{d} {name} {y} r.",
        times="{h}:{m:02}",
        amounts="{}|Było {}, mówi.|Suma ({}) jest pewna.|Napisała „{}” tam.|Czy to {}?|Zostało tylko {}|Niech x = {};"
        "|Dostał około {} i wyszedł.|Chcieliśmy {}, ale mamy {}!|Spadło z {} aż do {}|W porównaniu z {} to dużo.",
        days="{}|Stało się to {} w mieście.|Do {} wszyscy wyjechali.|List ({}) zginął.|Działa od {} do {} codziennie.",
        hours="Spotkamy się o godz. {} w mieście.|Pociąg (godz. {}) stoi.|Czynne od godz. {} do godz. {} codziennie.",
    ),
    "ru": Style(
        point=",",
        separator=" ",
        scales={6: ("млн", "млн"), 9: ("млрд", "млрд"), 12: ("трлн", "трлн")},
        units={"{} кг": "кг", "{} км": "км(?!/)", "{} см": "см", "{} км/ч": "км/ч", "{} °C": "°C", "{}%": "%"},
        currencies={"{} руб.": "руб", "{} $": r"\$"},
        coins=r"коп\w*|цент\w*",
        months="января|февраля|марта|апреля|мая|июня|июля|августа|сентября|октября|ноября|декабря",
        dates="{y}-{m:02}-{d:02}|{d:02}.{m:02}.{y}|{d} {name} {y} г.",
        times="{h}:{m:02}",
        amounts="{}|Было {}, сказал он.|Сумма ({}) верна.|Она написала «{}» там.|Это {}?|Осталось лишь {}|Пусть x = {};"
        "|Он взял около {} и ушёл.|Мы ждали {}, но получили {}!|Упало от {} аж до {}|По сравнению с {} это много.",
        days="{}|Это было {} в городе.|До {} все уехали.|Письмо ({}) пропало.|Работает с {} по {} ежедневно.",
        hours="Мы встретились в {} у моста.|Поезд (в {}) опоздал.|Открыто с {} до {}.",
    ),
    "lv": Style(
        point=",",
        separator=" ",
        scales={6: ("milj.", r"milj\."), 9: ("mljrd.", r"mljrd\."), 12: ("trilj.", r"trilj\.")},
        units=_METRIC,
        currencies={"{} €": "€", "{} USD": r"\$|USD"},
        coins=r"cent\w+",
        months="janvārī|februārī|martā|aprīlī|maijā|jūnijā|jūlijā|augustā|septembrī|oktobrī|novembrī|decembrī",
        dates="{y}-{m:02}-{d:02}|{d:02}.{m:02}.{y}.|{y}. gada {d}. {name}",
        times="plkst. {h}:{m:02}|plkst. {h}.{m:02}",
        amounts="{}|Bija {}, viņa teica.|Summa ({}) ir galīga.|Viņa rakstīja „{}” tur.|Vai tas ir {}?|Palika tikai {}"
        "|Viņš saņēma ap {} un aizgāja.|Gaidījām {}, bet saņēmām {}!|Kritās no {} pat līdz {}|Ja x = {};",
        days="Tas notika {} pilsētā.|Viņš atbrauca {} un aizbrauca {} atkal.",
        hours="{}|Tikāmies {} pilsētā.|Vilciens ({}) kavējās.|Strādājam no {} līdz {} katru dienu.",
    ),
    "th": Style(
        point=".",
        separator=",",
        scales={6: ("ล้าน", "ล้าน")},
        units={"{} kg": r"kg|กก\.|กิโลกรัม", "{} km": r"km|กม\.|กิโลเมตร", "{}%": "%"},
        currencies={"{} บาท": "บาท|฿", "฿{}": "บาท|฿"},
        coins="สตางค์",
        months="มกราคม|กุมภาพันธ์|มีนาคม|เมษายน|พฤษภาคม|มิถุนายน|กรกฎาคม|สิงหาคม|กันยายน|ตุลาคม|พฤศจิกายน|ธันวาคม",
        dates="{y}-{m:02}-{d:02}|{d} {name} {y}",
        times="{h}:{m:02} น.|{h}.{m:02} น.",
        amounts="{}|ผลคือ {} เท่านั้น|ยอดรวม ({}) ถูกต้อง|เขาเขียน “{}” ไว้|ลดจาก {} เหลือ {}|ได้ {} แล้ว|x = {}",
        days="{}|เปิดเมื่อ {} ที่นี่|จดหมาย ({}) หายไป|ตั้งแต่ {} จนถึง {}",
        hours="{}|พบกันเวลา {} ที่นี่|รถไฟ ({}) มาช้า|เปิด {} และปิด {}",
    ),
}
KINDS = ("number", "decimal", "scaled", "sum", "measure", "date", "time")


def cases(lang: str, count: int, seed: int = 0) -> Iterator[Case]:
    style, rng = STYLES[lang], random.Random(seed)
    for _ in range(count):
        kind = rng.choice(KINDS)
        sentence = rng.choice({"date": style.days, "time": style.hours}.get(kind, style.amounts).split("|"))
        texts, values = zip(*(_drawn(kind, style, rng) for _ in range(sentence.count("{}"))), strict=True)
        numbers = tuple(number for value in values for number in value.numbers)
        marks = tuple(mark for value in values for mark in value.marks)
        yield Case(kind, sentence.format(*texts), Value(numbers, marks))


def _drawn(kind: str, style: Style, rng: random.Random) -> tuple[str, Value]:
    if kind == "date":
        year, month = rng.randrange(1900, 2100), rng.randint(1, 12)
        day, name = rng.randint(1, calendar.monthrange(year, month)[1]), style.months.split("|")[month - 1]
        text = rng.choice(style.dates.split("|")).format(y=year, m=month, d=day, name=name)
        return text, Value((Decimal(day), Decimal(year)), (name,))
    if kind == "time":
        hour, minute = rng.randrange(24), rng.choice([0, 30, rng.randrange(60), rng.randrange(60)])
        half = "a.m." if hour < 12 else "p.m."
        text = rng.choice(style.times.split("|")).format(h=hour, h12=hour % 12 or 12, m=minute, half=half)
        return text, Value((Decimal(60 * hour + minute),))
    is_scaled = kind == "scaled" or (kind == "sum" and rng.random() < 0.2)
    places = {"number": [0], "decimal": [1, 2, 3, 5], "sum": [0, 2]}.get(kind, [0, 1, 2])
    text, number = _number(style, rng, 3 if is_scaled else 12 if kind == "number" else 7, rng.choice(places))
    if is_scaled and number:
        zeros = rng.choice(list(style.scales))
        text, number = f"{text} {style.scales[zeros][0]}", number.scaleb(zeros)
    layouts = {"sum": style.currencies, "measure": style.units}.get(kind, {"{}": ""})
    layout = rng.choice(list(layouts))
    sign = rng.choice(["", "", "", "-", "\u2212"]) if number else ""
    return sign + layout.format(text), Value((-number if sign else number,), tuple(filter(None, [layouts[layout]])))


def _number(style: Style, rng: random.Random, most_digits: int, places: int) -> tuple[str, Decimal]:
    """Rich in zeros and ones, where number names are irregular."""
    pool = rng.choice(["0123456789", "0123456789", "0001", "00012"])
    whole = int("".join(rng.choices(pool, k=rng.randint(1, most_digits))))
    fraction = "".join(rng.choices(pool, k=places))
    text = f"{whole:,}".replace(",", rng.choice(["", style.separator]))
    return text + (style.point + fraction) * bool(places), Decimal(f"{whole}.{fraction}")


@cache
def _readers(style: Style) -> tuple[re.Pattern[str], re.Pattern[str], list[str]]:
    whole = rf"\d{{1,3}}(?:{re.escape(style.separator)}\d{{3}})+(?!\d)|\d+"
    scales = "|".join(f"(?P<e{zeros}>{pattern})" for zeros, (_, pattern) in style.scales.items())
    number = rf"(?P<sign>-)?[$€£฿]?(?P<whole>{whole})(?:{re.escape(style.point)}(?P<places>\d+))?(?: ?(?:{scales}))?"
    number += f"(?P<coins> ?(?:{style.coins}))?"
    named = [*style.units.values(), *style.currencies.values(), style.coins, *style.months.split("|")]
    marks = list(dict.fromkeys(named))
    return re.compile(number), re.compile("|".join(f"({mark})" for mark in marks)), marks


_TIME = re.compile(r"(\d+)(?::(\d\d))?(?: ([ap])\.m\.)?")

# English leaves "twelve oh five" in words where it could be a time as well as 1205.
_NAMES = "oh one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_SMALL = {name: value for value, name in enumerate(f"{_NAMES} seventeen eighteen nineteen".split())}
_SMALL |= {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_PAIR = re.compile(rf"\b(ten|eleven|twelve)((?: (?:{'|'.join(_SMALL)})\b){{1,2}})", re.IGNORECASE)
# German leaves the article in "ein Cent".
_ARTICLE = re.compile(r"\b(minus )?ein(?:e[mn])?(?= Cent)", re.IGNORECASE)


def _pair_in_digits(match: re.Match[str]) -> str:
    return str(100 * _SMALL[match[1].lower()] + sum(_SMALL[word] for word in match[2].split()))


def keeps_value(lang: str, case: Case, text: str) -> bool:
    """A sum below one may come back as coins, which do not name their currency."""
    style, found = (
        STYLES[lang],
        _read_value(lang, case.kind, _ARTICLE.sub(lambda match: "-1" if match[1] else "1", text)),
    )
    if found.numbers != case.value.numbers or len(found.marks) != len(case.value.marks):
        return False
    pairs = zip(found.marks, case.value.marks, strict=True)
    return all(mark == meant or (mark == style.coins and case.kind == "sum") for mark, meant in pairs)


def _read_value(lang: str, kind: str, text: str) -> Value:
    """Returns what a text says in digits. A time counts the minutes since midnight, and a day comes before its year."""
    if kind == "time":
        found = _TIME.findall(text)
        hours = [int(hour) % 12 + 12 * (half == "p") if half else int(hour) for hour, _, half in found]
        return Value(tuple(Decimal(60 * hour + int(each[1] or 0)) for hour, each in zip(hours, found, strict=True)))
    style = STYLES[lang]
    number, mark, marks = _readers(style)
    numbers = []
    for match in number.finditer(_PAIR.sub(_pair_in_digits, text)):
        zeros = next((zeros for zeros in style.scales if match[f"e{zeros}"]), -2 if match["coins"] else 0)
        digits = f"{match['sign'] or ''}{match['whole'].replace(style.separator, '')}.{match['places'] or ''}"
        numbers.append(Decimal(digits).scaleb(zeros))
    if kind == "date":
        numbers = [each for start in range(0, len(numbers), 2) for each in sorted(numbers[start : start + 2])]
    return Value(tuple(numbers), tuple(marks[(match.lastindex or 0) - 1] for match in mark.finditer(text)))
