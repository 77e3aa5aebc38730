"""The scanner only saves time, and so does what the decoder keeps: without them, the text is the same."""

import random
from array import array

import pytest

import textnorm
from tests import generated
from textnorm import catalog
from textnorm.fst.table import pack_table, unpack_table


def without_scanner(path, target):
    header, stored = unpack_table(path.read_bytes(), path)
    arrays = {name: array({1: "B", 2: "H", 4: "I"}[size], stored[name]) for name, size, *_ in header["arrays"]}
    arrays["scanner.targets"] = array("H", bytes(len(stored["scanner.targets"])))
    target.write_bytes(pack_table(header, arrays, 1))
    return target


@pytest.mark.parametrize("task", ["spoken", "written"])
@pytest.mark.parametrize("lang", ["lt", "en", "de", "th", "ru"])
def test_the_scanner_misses_no_match(lang, task, tmp_path):
    lines, rng = list(generated.lines(5, 3_000, lang)), random.Random(5)
    lines = lines if task == "spoken" else textnorm.load(lang).batch(lines)
    # The scanner can stop, and a lane can end, inside a character.
    lines += [
        "".join(rng.choice([" ", " ", "–", "„", "€“"]) if each == " " else each for each in line) for line in lines
    ]
    path = catalog.find(lang, task)
    stage, thorough = (textnorm.load(grammar=each) for each in (path, without_scanner(path, tmp_path / "table")))
    expected = thorough.batch(lines)
    assert [line for line, text in zip(lines, expected, strict=True) if stage(line) != text] == []
    assert stage("\n".join(lines)).split("\n") == "\n".join(expected).split("\n")


@pytest.mark.parametrize("task", ["spoken", "written"])
@pytest.mark.parametrize("lang", ["lt", "en", "de", "ru"])
def test_a_decoder_that_has_run_for_long_reads_like_a_new_one(lang, task):
    """Only then does it know which left contexts can still match, and stop reading them early."""
    lines = list(generated.lines(6, 1_500, lang))
    lines = lines if task == "spoken" else textnorm.load(lang).batch(lines)
    expected = [text for start in range(0, 1_500, 100) for text in textnorm.load(lang, task).batch(lines[start:][:100])]
    stage, block = textnorm.load(lang, task), "\n".join(lines).encode(errors="replace")
    stage.normalize_lines(block * (3_000_000 // len(block)))
    assert stage.batch(lines) == expected
