"""A stored model of format 1 keeps its output. Each expected text is what release 0.1.0 gives."""

import re
import shutil

import pytest

import textnorm
from tests.conftest import SAMPLES


def with_settings(folder, **settings):
    text = (folder / "model.toml").read_text(encoding="utf-8")
    for key, value in settings.items():
        text, count = re.subn(rf"(?m)^{key} = .*", f"{key} = {value!r}", text)
        assert count == 1
    (folder / "model.toml").write_text(text, encoding="utf-8")
    return textnorm.load(model=folder)


@pytest.mark.parametrize(
    ("weight", "threshold", "expected"),
    [
        (0.0, 0.3, "larabi raka biuili kibi buvi"),
        (0.4, 0.3, "larabi raka bivili kibi buvi"),
        (0.4, 0.6, "larabi raka biuili kibi buvi"),
        (0.4, 0.9, "larabi raka biuili kibbi buvi"),
    ],
)
def test_the_threshold_of_a_hybrid_holds_for_unseen_words_alone(tmp_path, weight, threshold, expected):
    """Training showed the first two words, whose changes are unsure."""
    pytest.importorskip("transformers")
    folder = shutil.copytree(SAMPLES / "hybrid.v1", tmp_path / "model")
    assert with_settings(folder, weight=weight, threshold=threshold)("liribbi riki biuili kibbi bbuui") == expected


@pytest.mark.parametrize(
    ("text", "expected"), [("Bobbi", "Bobi"), ("bbalu-Bbiko", "balu-biko"), ("~/bbalu {bbalu}", "~/balu {balu}")]
)
def test_good_words_names_and_paths_change_as_they_did(tmp_path, text, expected):
    assert with_settings(shutil.copytree(SAMPLES / "model.v1", tmp_path / "model"), lang="en")(text) == expected


@pytest.mark.parametrize(
    ("pairs", "text", "expected"),
    [
        ("any\tanyone\none\t\n", "any one, no one", "anyone, no"),
        ("มั้ย\tไหม\nเค้า\tเขา\nไป\tไป\n", "เค้าไปมั้ย เค้าไปมั้ยเค้าไปมั้ย", "เค้าไปมั้ย เขาไปไหมเขาไปไหม"),
    ],
    ids=["merged", "unspaced"],
)
def test_words_are_merged_and_cut_as_they_were(tmp_path, pairs, text, expected):
    """The files of the method memory are the same in both formats."""
    (tmp_path / "a.norm").write_text(pairs, encoding="utf-8")
    textnorm.train(tmp_path / "a.norm", tmp_path / "model", task="lexical", method="memory")
    assert with_settings(tmp_path / "model", format=1)(text) == expected
