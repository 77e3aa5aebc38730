"""Polish, Russian and Latvian against the reference corpora."""

import json
from itertools import product

import pytest

import textnorm
from benchmarks import agreement
from tests.conftest import read_rows

# For each case, a preposition that takes no other, and CLDR's name for that case
PREPOSITIONS = {
    "ru": {"без": "genitive", "к": "dative", "при": "prepositional", "над": "instrumental", "через": "accusative"},
    "pl": {"bez": "genitive", "przez": "accusative"},
    "lv": {"ir": "unitPattern"},
}
COUNTS = {"ru": {1: "one", 3: "few", 5: "many"}, "pl": {1: "one", 3: "few", 5: "many"}, "lv": {1: "one", 3: "other"}}
UNITS = (
    "length-kilometer length-meter length-centimeter length-millimeter mass-kilogram mass-gram mass-milligram "
    "volume-liter volume-milliliter area-hectare area-square-meter area-square-kilometer volume-cubic-meter "
    "duration-minute concentr-percent temperature-celsius speed-kilometer-per-hour power-kilowatt frequency-megahertz"
).split()
# Dictionaries allow both forms. We say граммов where CLDR has грамм, and procenta where it has procentu.
OTHER_FORMS = {"ru": "mass-gram mass-kilogram mass-milligram", "pl": "concentr-percent"}


@pytest.mark.parametrize(("lang", "least"), [("pl", (90, 85)), ("ru", (93, 95)), ("lv", (90, 85))])
def test_agreement(corpora, lang, least):
    for kind, needed in zip(agreement.KINDS, least, strict=True):
        found = [right for right, *_ in agreement.judged(corpora, lang, kind, "unread")]
        assert 100 * sum(found) / len(found) >= needed


@pytest.mark.parametrize("lang", agreement.LANGUAGES)
def test_number_names_agree_with_uninum(corpora, lang):
    """A scale word with no count stays a word, and Latvian's "trīs desmiti" is three tens."""
    rows = read_rows(corpora / f"spoken/{lang}/uninum.tsv")
    written = textnorm.load(lang, "written", options={"smallest": 0})
    different = {int(number) for number, name in rows if written(name) != written(textnorm.normalize(number, lang))}
    assert len(rows) > 100
    assert different == {10**6, 10**9} | ({30} if lang == "lv" else set())


@pytest.mark.parametrize("lang", agreement.LANGUAGES)
def test_units_agree_with_cldr(corpora, lang):
    units = json.loads((corpora / "cldr" / lang / "units.json").read_text(encoding="utf-8"))
    checked, wrong = 0, set()
    for unit, (preposition, case), (number, count) in product(UNITS, PREPOSITIONS[lang].items(), COUNTS[lang].items()):
        if name := units["long"][unit].get(f"{case}-count-{count}"):
            sign = units["short"][unit]["unitPattern-count-other"].format(number)
            said = textnorm.normalize(f"{preposition} {sign}", lang)
            checked += 1
            if said.rstrip(".").split()[2:] != name.split()[1:]:
                wrong.add(unit)
    assert checked > 30
    assert wrong == set(OTHER_FORMS.get(lang, "").split())
