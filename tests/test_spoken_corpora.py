"""English, German and Thai against the reference corpora."""

import pytest

import textnorm
from tests.conftest import read_rows

# CLDR ends these in หนึ่ง. The Royal Institute has เอ็ด for a last one after any other digit.
THAI_DIFFERENCES = {"101", "1001", "2001", "21000001"}


@pytest.mark.parametrize(("lang", "differences"), [("de", set()), ("th", THAI_DIFFERENCES)])
def test_cardinals_agree_with_cldr(corpora, lang, differences):
    rows = [row for row in read_rows(corpora / f"spoken/cldr/{lang}.tsv") if row[0] == "numbering"]
    assert len(rows) > 150
    assert {number for _, number, name in rows if textnorm.normalize(number, lang) != name} == differences


def test_pythainlp_rows(corpora):
    pytest.importorskip("pythainlp")
    checked = 0
    for kind, written, spoken in read_rows(corpora / "spoken/th/pythainlp/tn.tsv"):
        is_python_literal = "e" in written or written.endswith(".0") or written == "-0"
        if kind != "TIME.6h" and not is_python_literal:
            options = {"baht": "exact", "clock": "colloquial" if kind == "TIME.m6h" else "formal"}
            text = textnorm.normalize(written + " บาท" * (kind == "MONEY_BAHT"), "th", options=options)
            assert text.replace(" ", "") == spoken.replace(" ", "")
            checked += 1
    assert checked > 55
