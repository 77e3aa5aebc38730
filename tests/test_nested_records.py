"""Paths into records, JSON arrays and compressed files."""

import importlib
import json

import polars as pl
import pytest
from demo_plugin import picky

from textnorm import Pipeline, Step, TextnormError
from textnorm.io import compression, lines
from textnorm.numeric import MaxAbs

CHATS = [
    {"messages": [{"role": "u", "content": "a @"}, {"role": "a", "content": None}], "meta": {"title": "b @", "n": 2}},
    {"messages": [], "meta": None},
    {"messages": None, "meta": {"title": None, "n": 4}},
    {"messages": [None, {"role": "u", "content": "c @"}], "meta": {"title": "d", "n": None}},
]
PATHS = ["messages[].content", "meta.title"]


def chats(number):
    return json.loads(json.dumps(CHATS).replace("@", number))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.jsonl",
            '{"n":1.50,"messages" : [ {"content":"a @","x":{"content":"2"}},{"content" :null}],'
            '"meta":{"title":"b @"}}\r\n',
        ),
        ("a.jsonl", '{"messages":[{"Content":"a @"},{"tool":"2"},null]}\n\n{"meta":{"title":"b @"},"id":1e400}'),
        ("a.json", '{"messages":[{"content":"a @"}],"meta":{"title":"b @"}}\n{"messages":[]}\n'),
        ("a.json", ' [\n {\n  "messages": [{"content": "a @"}]\n } ,{"meta": {"title": "\\"b @", "n": 1.0}}\n]\n'),
        ("a.json", '{\n  "messages": [{"content": "a @"}],\n  "meta": {"title": "b @"}\n}\n'),
        ("a.json", "[ ]"),
    ],
)
@pytest.mark.parametrize("read_size", [7, 1 << 20])
def test_all_other_bytes_of_json_stay(through, en, monkeypatch, name, content, read_size):
    monkeypatch.setattr(lines, "READ_SIZE", read_size)
    assert through(name, content.replace("@", "2"), Step(en, PATHS)).text == content.replace("@", "two")


@pytest.mark.parametrize("source", ["jsonl", "json", "parquet", "arrow"])
@pytest.mark.parametrize("target", ["jsonl", "json", "parquet"])
def test_paths_in_every_format(through, en, tmp_path, source, target):
    names = {"jsonl": "ndjson", "arrow": "ipc"}
    getattr(pl.DataFrame(chats("2")), f"write_{names.get(source, source)}")(tmp_path / f"a.{source}")
    result = through(f"a.{source}", None, Step(en, PATHS), output=f"b.{target}")
    form = "ndjson" if (source, target) == ("jsonl", "json") else names.get(target, target)
    assert getattr(pl, f"read_{form}")(result.path).to_dicts() == chats("two")
    assert (result.rows, result.changed, result.edits.total()) == (4, 2, 3)


def test_results_go_beside_their_source_or_to_the_top(through, en, tmp_path):
    steps = Step(en, PATHS, "{column}2"), Step(en, "messages[].content", "all")
    frame = Pipeline(steps).transform(pl.LazyFrame(chats("2"))).collect()
    assert frame["all"].to_list() == [["a two", None], [], None, [None, "c two"]]
    assert frame["meta"][0] == {"title": "b 2", "n": 2, "title2": "b two"}
    assert frame["messages"].to_list()[3] == [None, {"role": "u", "content": "c 2", "content2": "c two"}]
    assert json.loads(through("a.json", json.dumps(chats("2")), *steps).text) == frame.to_dicts()
    pl.DataFrame(chats("2")).write_parquet(tmp_path / "a.parquet")
    assert pl.read_parquet(through("a.parquet", None, *steps).path).equals(frame)


def test_a_nested_number_is_fitted_scaled_and_restored():
    frame = pl.DataFrame(CHATS)
    fitted = Pipeline([Step(MaxAbs(), "meta.n")]).fit(frame)
    assert fitted.transform(frame)["meta"].struct["n"].to_list() == [0.5, None, 1, None]
    assert fitted.inverse_transform(fitted.transform(frame)).to_dicts() == CHATS


def test_a_name_with_a_dot_goes_before_a_path(through, en):
    content = '{"a.b":"x @","a":{"b":"x 2"}}'
    assert through("a.jsonl", content.replace("@", "2"), Step(en, "a.b")).text == content.replace("@", "two")


@pytest.mark.parametrize(
    ("name", "content", "column", "message"),
    [
        (
            "a.jsonl",
            json.dumps(CHATS[0]),
            "messages",
            r"holds records. Name a value inside them: .*'messages\[\].content'",
        ),
        ("a.jsonl", json.dumps(CHATS[0]), "meta.titel", "Did you mean 'meta.title'"),
        ("a.jsonl", '{"a":{"b":"x"}}\n{"a":[1]}', "a.b", r"line 2: it has \[1\] where an object is due"),
        ("a.json", '[{"t":"a"},{"t":"b"', "t", "record 2: it is not JSON"),
        ("a.json", '[{"t":"a"} {"t":"b"}]', "t", "record 2: .*comma"),
        ("a.json", '[{"t":"a"}][{"t":"b"}]', "t", "more follows the end"),
        ("a.json", '[{"t":"a"}', "t", "record 2: it is not JSON"),
        ("a.json", '[{"t":"a"},5]', "t", "record 2: it is not an object"),
        ("a.json", b'[{"t":"a"},\n{"t":"\xff"}]', "t", "line 2: byte 0xFF"),
        ("a.json", " ", "t", "is empty"),
    ],
)
def test_a_fault_is_named(through, en, name, content, column, message):
    with pytest.raises(TextnormError, match=message):
        through(name, content, Step(en, column))


def test_an_array_stays_valid_without_its_rejected_records(through):
    result = through("a.json", '[{"t":"bad"}, 5, {"t":"a"}, {"t":"bad"}]', Step(picky, "t"), on_error="reject")
    assert (json.loads(result.text), result.rejected) == ([{"t": "A"}], 3)


@pytest.mark.parametrize("suffix", [".gz", ".zst", ".bz2", ".xz"])
def test_compressed_files_are_read_and_written(through, suffix):
    library = importlib.import_module(compression._MODULES[compression.SUFFIXES[suffix]])
    packed = library.compress(b'{"t":"2 cats"}\n') + library.compress(b'{"t":"a"}\n')
    assert library.decompress(through(f"k.jsonl{suffix}", packed).path.read_bytes()) == b'{"t":"Two cats"}\n{"t":"a"}\n'
    parquet = through("k.jsonl", packed, output=f"o.parquet{suffix}").path
    assert pl.read_parquet(library.decompress(parquet.read_bytes()))["t"].to_list() == ["Two cats", "a"]
    assert through(parquet.name, None, output="o.csv").text == "t\nTwo cats\na\n"
    with pytest.raises(TextnormError, match="data is damaged or cut short"):
        through(f"k.jsonl{suffix}", packed[:-6])


def test_a_text_that_starts_like_bz2_is_text(run):
    assert run("normalize", "-t", "clean", stdin="BZh91A\n").out == "BZh91A\n"
