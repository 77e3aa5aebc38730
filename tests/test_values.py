"""Values in sentences survive the spoken task and then the written task."""

from decimal import Decimal

import pytest

from benchmarks.value_cases import KINDS, Case, Value, cases, keeps_value
from benchmarks.value_styles import STYLES
from benchmarks.values import changed


@pytest.mark.parametrize("separators", ["off", "on"])
@pytest.mark.parametrize("lang", STYLES)
def test_no_value_changes(lang, separators):
    assert {case.kind for case in cases(lang, 100)} == set(KINDS)
    assert list(changed(lang, 2000, separators=separators)) == []


@pytest.mark.parametrize(
    ("lang", "kind", "numbers", "marks", "right", "wrong"),
    [
        ("en", "number", [-4], [], "x = -4", ["x = 4", "x = minus four", "x = -4 4", "x = -40"]),
        ("en", "number", [1205], [], "twelve oh five", ["12 oh five", "twelve oh six", "12:05"]),
        ("en", "sum", [325_000_000], [r"\$"], "$325 million", ["three $25 million", "€325 million", "$325 billion"]),
        ("en", "sum", ["0.1"], [r"\$"], "10 cents", ["$10", "10", "1 cent"]),
        ("en", "time", [21 * 60 + 5], [], "9:05 p.m.", ["9:05 a.m.", "9:50 p.m.", "905 p.m."]),
        ("de", "measure", ["1200.5"], ["kg"], "1.200,5 kg", ["1,2005 kg", "1200,5 km", "1200,5"]),
        ("lt", "date", [4, 2013], ["sausio"], "2013 m. sausio 4 d.", ["2013 m. kovo 4 d.", "13 m. sausio 4 d."]),
        ("th", "scaled", [2_500_000], [], "2.5 ล้าน", ["2.5", "25 ล้าน"]),
    ],
)
def test_the_check_notices_a_changed_value(lang, kind, numbers, marks, right, wrong):
    case = Case(kind, "", Value(tuple(map(Decimal, numbers)), tuple(marks)))
    assert keeps_value(lang, case, right)
    assert [text for text in wrong if keeps_value(lang, case, text)] == []
