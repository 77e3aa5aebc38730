"""What holds for any document. TEXTNORM_DOCUMENTS sets how many of each format are tried."""

import os
import re
from xml.etree import ElementTree

import pytest

import textnorm
from tests.documents import document, markdown_structure, streamed

COUNT = int(os.environ.get("TEXTNORM_DOCUMENTS", "300"))
MARKUPS = ["markdown", "html", "xml", "ssml", "srt", "vtt", "wrapped"]
TASKS = [("en", "spoken"), ("lt", "spoken"), ("en", "written"), ("en", "historical")]


def stages(markup, **settings):
    pytest.importorskip("wordfreq")
    loaded = [textnorm.load(*each, markup=markup, **settings) for each in TASKS]
    return ((loaded[seed % len(loaded)], document(markup, seed), seed) for seed in range(COUNT))


def structure(markup, text):
    if markup == "markdown":
        return markdown_structure(text)
    if markup in ("xml", "ssml"):
        return [(each.tag, each.attrib, len(each)) for each in ElementTree.fromstring(text).iter()]
    lines = [(bool(line.strip()), line[len(line.rstrip("\r\n")) :]) for line in text.splitlines(keepends=True)]
    return re.findall(r"<[a-z/!][^<>]*>", text) if markup == "html" else (re.findall("<.*?>|.*-->.*", text), lines)


@pytest.mark.parametrize("markup", MARKUPS)
def test_the_structure_stays(markup):
    results = [(text, stage(text)) for stage, text, _ in stages(markup)]
    assert sum(text != result for text, result in results) > COUNT / 4
    assert [pair for pair in results if structure(markup, pair[0]) != structure(markup, pair[1])] == []


@pytest.mark.parametrize("strip", [False, True])
@pytest.mark.parametrize("markup", MARKUPS)
def test_a_call_an_analysis_and_a_stream_agree(markup, strip):
    def differs(stage, text, seed):
        return len({stage(text), stage.analyze(text).text, streamed(stage, text, seed)}) > 1

    assert [each[1:] for each in stages(markup, strip_markup=strip) if differs(*each)] == []


def test_a_choice_keeps_the_original():
    changed = 0
    for stage, text, _ in stages("xml", options={"choice": "on"}):
        text = re.sub("(</?)(choice|orig)", r"\1seg", text)
        result = stage(text)
        ElementTree.fromstring(result)
        assert re.sub("<choice><orig>|</orig><reg>[^<]*</reg></choice>", "", result) == text
        changed += result != text
    assert changed > COUNT / 4
