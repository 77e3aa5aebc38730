import subprocess
import sys

import pytest

import textnorm
from textnorm import TextnormError, normalize

LINE = "Iki 2020 m. sausio 4 d. VU gavo 5 Eur."


def test_classes_to_apply_or_skip():
    assert normalize(LINE, "lt", classes=["money"]) == "Iki 2020 m. sausio 4 d. VU gavo penkis eurus."
    assert normalize(LINE, "lt", skip="date, letters") == "Iki 2020 m. sausio 4 d. VU gavo penkis eurus."
    assert normalize(LINE, "lt", classes="money,letters", skip="money") == "Iki 2020 m. sausio 4 d. vė-u gavo 5 Eur."


def test_pronominal_ordinals_on_request():
    assert (
        normalize("sausio 4 d. 3 aukšte", "lt", options={"ordinals": "pronominal"})
        == "sausio ketvirtąją dieną trečiajame aukšte"
    )


@pytest.mark.parametrize("tag", ["LT", "lt-LT", "lt_LT"])
def test_language_tags(tag):
    assert normalize("per 3 dienas", tag) == "per tris dienas"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "name a language.*lt"),
        ({"lang": "zz"}, "unknown language 'zz'.*Known: .*lt"),
        ({"lang": "lt", "task": "spokn"}, "unknown task 'spokn' for lt. Did you mean 'spoken'"),
        ({"lang": "lt", "skip": "dates"}, "unknown class 'dates'. Did you mean 'date'"),
        ({"lang": "lt", "options": {"ordinal": "plain"}}, "Did you mean 'ordinals'"),
        ({"lang": "lt", "options": {"ordinals": "long"}}, "Known: plain, pronominal"),
        ({"lang": "lt", "grammar": "x"}, "not both"),
        ({"grammar": "missing.tnfst"}, "cannot read the grammar .*missing.tnfst"),
    ],
)
def test_wrong_settings_say_what_is_known(settings, message):
    with pytest.raises(TextnormError, match=message):
        textnorm.load(**settings)


def test_the_main_job_imports_nothing_heavy():
    code = "import sys, textnorm.cli; textnorm.normalize('5', 'lt'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "textnorm.fst._decoder" in loaded
    assert not {"pynini", "torch", "numpy", "polars"} & set(loaded)
