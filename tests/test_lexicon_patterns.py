"""Lexicon entries that are regular expressions."""

import random
import re
import tomllib

import polars as pl
import pytest
import regex

import textnorm
from textnorm import Pipeline, Step, TextnormError, normalize

FILE = "EU\tthe Union\nSKU-(\\d+)\titem \\1\tpattern\n[A-Z]{2}\\d{4}\t\tpattern\n"
LINE, SPOKEN = "Ship 2 of SKU-12 on BA2490 to EU.", "Ship two of item twelve on BA2490 to the Union."


def patterns(*pairs):
    return {re.compile(pattern): replacement for pattern, replacement in pairs}


@pytest.fixture
def lexicon(tmp_path):
    (tmp_path / "my.tsv").write_text(FILE)
    return tmp_path / "my.tsv"


def test_every_way_to_give_them(lexicon, tmp_path):
    (tmp_path / "headed.tsv").write_text(
        "Pattern\twritten\tspoken\n\tEU\tthe Union\nSKU-(\\d+)\t\titem \\1\n[A-Z]{2}\\d{4}\t\t\\0\n"
    )
    mapping = {"EU": "the Union", re.compile(r"sku-(?P<n>\d+)", re.I): r"item \g<n>", regex.compile(r"\p{Lu}+\d+"): ""}
    for given in lexicon, tmp_path / "headed.tsv", mapping, [line.split("\t") for line in FILE.splitlines()]:
        stage = textnorm.load("en", lexicon=given)
        assert stage(LINE) == textnorm.load(**stage.settings)(LINE) == SPOKEN


def test_columns_and_streams(lexicon):
    frame = pl.DataFrame({"text": [LINE, None]})
    assert frame.select(pl.col("text").textnorm.normalize("en", lexicon=lexicon))["text"].to_list() == [SPOKEN, None]
    stream = textnorm.load("en", lexicon=lexicon).stream()
    assert "".join([*map(stream.feed, f"{LINE}\r\n{LINE}"), stream.flush()]) == f"{SPOKEN}\r\n{SPOKEN}"


def test_a_saved_pipeline_holds_them(lexicon, tmp_path):
    steps = [Step(textnorm.load("en", lexicon=lexicon), "a"), Step(textnorm.load("en", lexicon={"EU": "x"}), "b")]
    Pipeline(steps).save(tmp_path / "saved")
    lexicon.unlink()
    frame = pl.DataFrame({"a": [LINE], "b": ["EU"]})
    assert Pipeline.load(tmp_path / "saved").transform(frame).row(0) == (SPOKEN, "x")
    assert tomllib.loads((tmp_path / "saved/pipeline.toml").read_text())["step"][1]["lexicon"] == {"EU": "x"}


def test_edits_point_into_the_source(lexicon):
    edits = textnorm.load("en", lexicon=lexicon).analyze("é BA2490 SKU-12, 3").edits
    assert [(*edit[:6], edit.kind) for edit in edits] == [
        (9, 15, 9, 20, "SKU-12", "item twelve", "lexicon+cardinal"),
        (17, 18, 22, 27, "3", "three", "cardinal"),
    ]


@pytest.mark.parametrize(
    ("entries", "text", "expected"),
    [
        (patterns((r"\d{3}", "")), "123 and 12345", "123 and twelve thousand three hundred forty five"),
        (patterns((r"(?<=gate )\d+", "")), "gate 7 has 7 seats", "gate 7 has seven seats"),
        (patterns((r"q|qx", "hit")), "q qx qxy", "hit hit qxy"),
        (patterns((r"\+", "and")), "a+b", "a and b"),
        (patterns((r"q\s+z", "hit")), "q\nz q z", "q\nz hit"),
        (patterns((r"^q$", "hit")), "q\rq q\nq", "hit\rq q\nhit"),
        (patterns((r"(q)?z(\d)", r"\1 \2")), "see z1", "see  one"),
        (patterns((r"(\d+) bucks", r"$\1")), "for 5 bucks", "for five dollars"),
        (patterns((r"(?=q)", "x"), ("q", "hit")), "a q", "a hit"),
        (patterns((r"(?x) q \d  # a comment", "hit")), "q1", "hit"),
        (patterns((r"q \d", "short"), (r"q \d \d", "long"), (r"q \d.\d", "late")), "q 1 2", "long"),
        (patterns((r"q\d", "hit")) | {"q1": "own", "q2": ""}, "q1 q2 q3", "own q2 hit"),
        (patterns((r"\d \d", "pair")) | {"Area 5": ""}, "Area 5 6 7", "Area 5 pair"),
        (patterns((r"<\w+>", "")) | {"q": "hit"}, "<q> q", "<q> hit"),
    ],
)
def test_which_text_they_take(entries, text, expected):
    assert normalize(text, "en", lexicon=entries).replace("-", " ") == expected


def test_groups_and_kept_words_are_context():
    assert normalize("per D-3", "lt", lexicon=patterns((r"D-(\d+)", r"\1 dienas"))) == "per tris dienas"
    assert normalize("per 3 dienas", "lt", lexicon=patterns((r"dien\w+", ""))) == "per tris dienas"
    assert normalize("per 5 km ir 7 eurus", "lt", lexicon=patterns(("k[mg]|7", ""))) == "per penkis km ir 7 eurus"


@pytest.mark.parametrize(("lang", "task"), [("en", "spoken"), ("th", "spoken"), ("en", "scoring"), (None, "clean")])
def test_kept_matches_survive_any_neighbours(lang, task):
    kept = r"<[^<>]+>|Q\d+"
    stage, rng = textnorm.load(lang, task, lexicon=patterns((kept, ""), (r"z(\d)", r"No. \1"))), random.Random(1)
    pieces = ["<A 1\u200b>", "<$5>", " Q12 ", " z3 ", "5", " km", "$", "%", " ", ".", "-", "Dr.", "é", "ปี"]
    for _ in range(300):
        text = "".join(rng.choices(pieces, k=6))
        analysis = stage.analyze(text)
        assert analysis.source == text
        assert max(analysis.text, default="") < "\U00010000"
        for match in re.finditer(kept, text):
            assert match[0] in analysis.text[slice(*analysis.to_output(*match.span()))], text


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        (r"SKU-(\d+", "x", "is no regular expression: missing .*backslash"),
        (r"a)(b", "x", "is no regular expression"),
        (r"SKU-(\d+)", r"\2", "has no group 2.*groups: 0, 1"),
        (r"SKU-(\d+)", r"\g<n>", "has no group n"),
        (r"SKU-(\d+)", r"a\nb", r"has \\n in its replacement. Write"),
        (r"SKU-(\d+)", "item $1", r"has \$1 in its replacement. Write \\g<1>"),
        (r"\d*", "x", "can match no text at all"),
        (r"(?r)a", "x", "searches backwards"),
    ],
)
def test_wrong_ones_are_refused(tmp_path, pattern, replacement, message):
    (tmp_path / "my.tsv").write_text(f"a\tb\n{pattern}\t{replacement}\tpattern\n")
    with pytest.raises(TextnormError, match=f"my.tsv, line 2: the pattern .* {message}"):
        textnorm.load("en", lexicon=tmp_path / "my.tsv")
    with pytest.raises(ValueError, match=message):
        textnorm.load("en", lexicon=[(pattern, replacement, "pattern")])


def test_endless_backtracking_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr("textnorm.tasks.pattern_matching._SECONDS", 0.05)
    (tmp_path / "my.tsv").write_text("(a|aa)+$\tx\tpattern\n")
    stage = textnorm.load("en", lexicon=tmp_path / "my.tsv")
    for line in "a" * 80 + "!", "a" * 80 + "! a":
        with pytest.raises(TextnormError, match=r"line 1: the pattern .* takes too long on the line that starts 'aaa"):
            stage(line)


@pytest.mark.parametrize(
    "content", ["a.c\tpattern\n", "/a.c/\tx\nre:a.c\tx\na.c\tpattern", "written\tspoken\tpattern\na.c\tpattern\ta.c\n"]
)
def test_an_unmarked_entry_is_plain_text(tmp_path, content):
    (tmp_path / "my.tsv").write_text(content)
    assert normalize("abc a.c", task="clean", lexicon=tmp_path / "my.tsv") == "abc pattern"


@pytest.mark.parametrize("content", ["written\tspoken\na.c\tx\tpattern", "written\tspoken\tpattern\n\t\ta.c"])
def test_a_misplaced_pattern_under_a_header_gets_a_warning(tmp_path, content):
    (tmp_path / "my.tsv").write_text(content)
    with pytest.warns(UserWarning, match="my.tsv, line 2"):
        assert normalize("abc", task="clean", lexicon=tmp_path / "my.tsv") == "abc"
