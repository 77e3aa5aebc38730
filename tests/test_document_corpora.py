"""Real documents keep their structure, as other parsers than ours see it."""

import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

import textnorm
from tests.documents import markdown_structure, streamed


@pytest.fixture(scope="module")
def folder(corpora):
    return corpora / "documents"


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


@pytest.fixture(scope="module")
def examples(folder):
    found = [each for path in sorted(folder.glob("markdown/*.jsonl")) for each in records(path)]
    assert len(found) == 679
    return found


@pytest.fixture(scope="module")
def answers(folder):
    return [each["text"] for each in records(folder / "chat.jsonl")]


def with_numbers(text):
    """The examples hold few numbers, so their filler words become some."""
    return text.replace("foo", "25 km").replace("bar", "$7").replace("baz", "3")


@pytest.mark.parametrize(("lang", "task"), [("en", "spoken"), ("lt", "spoken"), ("de", "spoken"), ("en", "written")])
def test_markdown_keeps_its_structure(examples, answers, lang, task):
    stage, texts = textnorm.load(lang, task, markup="markdown"), [each["markdown"] for each in examples]
    words = [each.replace("foo", "twenty five").replace("bar", "ten dollars") for each in texts]
    texts += words if task == "written" else [*map(with_numbers, texts), *answers]
    results = stage.batch(texts)
    assert sum(map(str.__ne__, texts, results)) > 300
    assert [pair for pair in zip(texts, results, strict=True) if len(set(map(markdown_structure, pair))) > 1] == []


def test_markdown_with_nothing_to_edit_is_the_same(examples, answers):
    texts = [*(each["markdown"] for each in examples), *answers]
    assert textnorm.load("en", classes=[], markup="markdown").batch(texts) == texts


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, attrs))

    def handle_endtag(self, tag):
        self.found.append(tag)


def test_html_keeps_its_tags(examples):
    texts = [with_numbers(each["html"]) for each in examples]
    results = textnorm.load("en", markup="html").batch(texts)
    assert sum(map(str.__ne__, texts, results)) > 300
    assert [Tags(each).found for each in results] == [Tags(each).found for each in texts]


def test_stripped_answers_have_no_digit_and_no_sign(answers):
    results = textnorm.load("en", markup="markdown", strip_markup=True).batch(answers)
    assert [
        found for text in results for found in re.findall(r"(?m).{0,20}(?:[\d*#`|_~\[\]\\]|^[-+>] ).{0,20}", text)
    ] == []


@pytest.mark.parametrize("strip", [False, True])
def test_markdown_streams_give_the_whole_text(examples, answers, strip):
    stage = textnorm.load("en", markup="markdown", strip_markup=strip)
    texts = [*(with_numbers(each["markdown"]) + "and 5 more words here" for each in examples), *answers[::3]]
    assert [text for seed, text in enumerate(texts) if streamed(stage, text, seed) != stage(text)] == []


def cue_structure(data):
    lines = data.decode("utf-8-sig").splitlines(keepends=True)
    return [
        line if "-->" in line or not line.strip() else (re.findall("<.*?>", line), line[-1] == "\n") for line in lines
    ]


def tree(data):
    return [(each.tag, each.attrib, len(each)) for each in ElementTree.fromstring(data).iter()]


@pytest.mark.parametrize(
    ("name", "task", "structure"),
    [
        ("subtitles", "spoken", cue_structure),
        ("ssml", "spoken", tree),
        ("tei", "spoken", tree),
        ("tei", "historical", tree),
    ],
)
def test_files_keep_their_structure(folder, run, tmp_path, name, task, structure):
    files = [path for path in (folder / name).rglob("*") if path.is_file() and path.suffix != ".txt"]
    run("normalize", "--lang", "en", "--task", task, folder / name, "-o", "changed/")
    run("normalize", "--lang", "en", "--classes", "", folder / name, "-o", "same/")
    changed, same = (
        [(tmp_path / out / path.relative_to(folder / name)).read_bytes() for path in files]
        for out in ("changed", "same")
    )
    assert same == [path.read_bytes() for path in files] != changed
    assert list(map(structure, changed)) == list(map(structure, same))
