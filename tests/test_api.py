import subprocess
import sys

import pytest

import textnorm
import textnorm.errors
from textnorm import TextnormError, catalog, normalize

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
    ("tag", "tried"),
    [
        ("zh-Hant-TW", "zh-hant-tw zh-hant zh-tw zh"),
        ("en_GB", "en-gb en"),
        ("en-US-x-gb", "en-us-x-gb en-us en"),
        ("lt", "lt"),
    ],
)
def test_a_tag_falls_back_step_by_step(tag, tried):
    assert catalog.fallbacks(tag) == tried.split()


def test_every_lookup_of_a_tag_falls_back(tmp_path):
    assert normalize("101", "en-Latn-GB") == normalize("101", "en-GB") != normalize("101", "en-Latn-US")
    assert catalog.find("en-Latn-GB", "lexical") == catalog.find("en", "lexical")
    assert catalog.default_model("ckb-Arab-IQ", "orthography") == "ckb-orthography"
    with pytest.raises(textnorm.SettingError, match="no homophones to fold"):
        textnorm.load("gez-Ethi-ET", "homophones")
    (tmp_path / "gold.tsv").write_text("a 2\ta two\n")
    assert textnorm.evaluate(tmp_path / "gold.tsv", ["a three"], lang="en-Latn-GB")["value_errors"] == 100


@pytest.mark.parametrize("name", [name for name in vars(textnorm.errors) if name.endswith("Error")])
def test_each_error_class_is_exported(name):
    assert name in textnorm.__all__
    assert getattr(textnorm, name) is getattr(textnorm.errors, name)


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


def test_a_language_or_task_that_contradicts_the_model_is_refused():
    for settings, message in ({"lang": "xx"}, "language ckb, not xx"), ({"task": "lexical"}, "task orthography, not"):
        with pytest.raises(textnorm.SettingError, match=message):
            textnorm.load(model="ckb-orthography", **settings)
    assert textnorm.load("ckb-IQ", "orthography", model="ckb-orthography").settings == {"model": "ckb-orthography"}
