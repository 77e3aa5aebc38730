"""`textnorm wer`."""

import gzip
import json
import random
from pathlib import Path

import pytest

import textnorm
from textnorm.evaluation.pairing import read_paired

SAID = ["Dr. Smith paid $25.", "", "We meet on the third floor.", "Thank you."]
HEARD = ["doctor smith paid twenty five dollars", "oh", "we met on third floor", ""]
COUNTS = {"wer": 5 / 12, "words": 12, "substitutions": 1, "deletions": 3, "insertions": 1, "utterances": 4}
LAYOUTS = {
    "lines": lambda number, text: text,
    "kaldi": lambda number, text: f"utt{number} {text}".strip(),
    "tabs": lambda number, text: f"19-198-{number:04}\t{text}",
    "trn": lambda number, text: f"{text} (spk_{number})",
    "manifest": lambda number, text: json.dumps({"audio_filepath": "a.wav", "offset": number, "text": text}),
}


def laid_out(layout, texts):
    return [f"{LAYOUTS[layout](number, text)}\n" for number, text in enumerate(texts)]


def manifest(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(reference, hypothesis=None):
        for name, content in ("ref", reference), ("hyp", hypothesis or ""):
            Path(name).write_bytes(content if isinstance(content, bytes) else "".join(content).encode())
        return Path("ref"), None if hypothesis is None else Path("hyp")

    return write


@pytest.fixture
def pairs(write):
    def pairs(reference, hypothesis=None, **options):
        paired = read_paired(*write(reference, hypothesis), **options)
        return [(said.text.strip(), heard.strip()) for said, heard in paired.pairs]

    return pairs


def test_the_figures(write, run):
    write(laid_out("lines", SAID), laid_out("lines", HEARD))
    figures = json.loads(run("wer", "ref", "hyp", "--lang", "en", "--json", "--worst", 2).out)
    assert {name: figures[name] for name in COUNTS} == COUNTS
    assert [(each["line"], each["errors"]) for each in figures["worst"]] == [(4, 2), (3, 2)]


def test_the_counts_are_jiwers(write, run):
    jiwer = pytest.importorskip("jiwer")
    draw = random.Random(0)
    words = "The a cat, sat on 5 mats. um twenty naïve don't".split()
    said, heard = ([" ".join(draw.choices(words, k=draw.randrange(size))) for size in range(1, 150)] for _ in "ab")
    write(laid_out("kaldi", said), laid_out("kaldi", heard))
    figures = json.loads(run("wer", "ref", "hyp", "--lang", "en", "--json").out)
    forms = list(map(textnorm.load("en", "scoring").batch, (said, heard)))
    expected = jiwer.process_words(*forms)
    for name in "wer", "substitutions", "deletions", "insertions":
        assert figures[name] == getattr(expected, name)
    assert figures["cer"] == jiwer.cer(*forms)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(f"{text}\n\n".encode()),
    ],
)
def test_every_layout_however_it_is_saved(pairs, layout, saved):
    heard = laid_out(layout, HEARD)[:: 1 if layout == "lines" else -1]
    assert pairs(saved("".join(laid_out(layout, SAID))), heard) == list(zip(SAID, HEARD, strict=True))


def test_manifests(pairs):
    both = manifest({"id": 1, "text": "a", "pred_text": "b"}, {"id": 1, "text": "c", "pred_text": ""})
    assert pairs(both) == [("a", "b"), ("c", "")]
    said = manifest({"id": 1, "audio_filepath": "x", "text": "a"}, {"id": 2, "audio_filepath": "y", "text": "c"})
    heard = manifest(*({"audio_filepath": name, "text": "copy", "pred_text": name} for name in "yx"))
    assert pairs(said, heard) == [("a", "x"), ("c", "y")]
    assert pairs(said, heard, id_key="none") == [("a", "y"), ("c", "x")]
    assert pairs(said, "b\nd\n") == pairs(said, "2 d\n1 b\n", formats=["kaldi"]) == [("a", "b"), ("c", "d")]
    assert pairs(manifest({"gold": "a", "asr": "b"}), keys=["gold", "asr"]) == [("a", "b")]


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        (["hello world"], ["hello word"]),
        (["5 apples", "21st street"], ["five apples", "twenty first street"]),
        (["COVID-19 is here"], ["covid nineteen is here"]),
        (["so (laughs)", "no (laughs)"], ["so (laughs)", "no (laughs)"]),
        ([f"ห้อง{number} ว่าง" for number in range(60)],) * 2,
    ],
)
def test_words_are_not_taken_for_ids(pairs, said, heard):
    assert pairs(laid_out("lines", said), laid_out("lines", heard)) == list(zip(said, heard, strict=True))


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        ("1 a\n2 b\n", "1 a\n2 b\n"),
        ("utt1 a\n", "utt1 b\n"),
        ("utt1 a\nutt2 b\n", "a\nb\n"),
        ("id text\nutt1 a\nutt2 b\n", "utt1 a\nutt2 b\n"),
        ("one a\ntwo b\n", "two b\none a\n"),
        ("one\ta\ntwo\tb\n", "one\ta\ntwo\tb\n"),
        ("".join(f"{'x' * size} a\n" for size in range(1, 60)),) * 2,
    ],
)
def test_doubt_about_ids_is_refused(pairs, said, heard):
    with pytest.raises(textnorm.SettingError, match=r"--format kaldi .* --format lines"):
        pairs(said, heard)


def test_the_flag_settles_it(pairs):
    assert pairs("1 a\n2 b\n", "2 d\n1 c\n", formats=["kaldi"]) == [("a", "c"), ("b", "d")]
    assert pairs("1 a\n2 b\n", "2 d\n1 c\n", formats=["lines"]) == [("1 a", "2 d"), ("2 b", "1 c")]
    assert pairs("1 a\n", "c (1)\n", formats=["kaldi", "trn"]) == [("a", "c")]


@pytest.mark.parametrize(("missing", "words", "deletions"), [("empty", 3, 2), ("skip", 1, 0)])
def test_ids_with_no_partner_are_counted(write, run, missing, words, deletions):
    write("u1 a\nu2 b c\n", "u1 a\nu3 d\nu4 e\n")
    done = run("wer", "ref", "hyp", "--missing", missing, "--json")
    figures = json.loads(done.out)
    assert [figures[name] for name in ("words", "deletions", "missing", "extra")] == [words, deletions, 1, 2]
    assert "Hypotheses with no reference, left out: 2." in done.err


@pytest.mark.parametrize(
    ("said", "heard", "options", "message"),
    [
        ("a\nb\n", "a\n", {}, "ref has 2 transcripts and hyp has 1"),
        ("a\n", "", {}, "ref has 1 transcripts and hyp has 0"),
        ("\n", "a\n", {}, "ref holds no transcripts"),
        ("u1 a\nu2 b\n", "u1 a\n", {}, "ref, line 2: the id 'u2' is not in hyp. Pass --missing empty"),
        ("u1 a\nu2 b\n", "u1 a\nu2 b\nu3\n", {}, "hyp, line 3: the id 'u3' is not in ref"),
        ("u1 a\nu2 b\n", "u1 a\n\nu1 b\n", {}, "hyp, line 3: the id 'u1' is also on line 1"),
        ("u1 a\nu2 b\n", "v1 a\nv2 b\n", {"missing": "empty"}, "share no id"),
        ("a (u1)\nb\n", "a (u1)\n", {"formats": ["trn"]}, "ref, line 2: it ends with no id"),
        ("a\n", None, {}, "Name the hypotheses"),
        ('{"text": "a"}\n', None, {}, "no key 'pred_text' .* --keys"),
        ('{"text": "a", "pred_text": null}\n', None, {}, "line 1: 'pred_text' is null"),
        ('{"text": "a"}\n{"txt": "b"}\n', "a\nb\n", {}, "line 2: it has no 'text'"),
        ('{"text": "a"}\n{"text": \n', "a\nb\n", {}, "line 2: it is not JSON"),
        ('[{"text": "a"}]\n', "a\n", {}, "line 1: it is not an object"),
        ('{"text": "\\ud800"}\n', "a\n", {}, "line 1: it has half of a surrogate pair"),
        ('{"text": "a"}\n', "a\n", {"id_key": "name"}, "line 1: it has no id in 'name'"),
        ("a\n", "a\n", {"keys": ["a", "b"]}, "are for manifests"),
        ("a\n", "a\n", {"formats": ["kadli"]}, "Did you mean 'kaldi'"),
        ("a\n", "a\n", {"missing": "drop"}, "for --missing"),
    ],
)
def test_bad_input_is_named(pairs, said, heard, options, message):
    with pytest.raises(textnorm.TextnormError, match=message):
        pairs(said, heard, **options)


def test_what_the_command_refuses(write, run):
    write("Um...\n", "a\n")
    assert "ref has no words to score" in run("wer", "ref", "hyp", "--lang", "en", status=1).err
    assert "would be overwritten" in run("wer", "ref", "hyp", "--report", "hyp", status=2).err
    Path("ref").rename("ref.srt")
    assert "is a .srt file" in run("wer", "ref.srt", "hyp", status=2).err


def test_a_line_break_in_a_manifest_separates_words(run):
    both = manifest({"text": "a\nb\tc", "pred_text": "a b c"})
    figures = json.loads(run("wer", "-", "--json", stdin=both).out)
    assert (figures["wer"], figures["words"]) == (0, 3)


def test_spacing_can_be_left_out_of_the_cer(write, run):
    write("สวัสดี ครับ\n", "สวัสดีครับ\n")
    assert json.loads(run("wer", "ref", "hyp", "--lang", "th", "--ignore", "spacing", "--json").out)["cer"] == 0


def test_a_long_alignment_is_shortened(write, run):
    write("a " * 500 + "b " + "c " * 500 + "\n" + "d " * 1000, "a " * 500 + "x " + "c " * 500 + "\n" + "e " * 1000)
    lines = run("wer", "ref", "hyp").out.splitlines()
    assert lines[-2].split() == ["HYP", "…", *"a" * 8, "x", *"c" * 8, "…"]
    hidden = next(line for line in lines if "Errors not shown" in line)
    assert int(hidden.split()[-1].rstrip(".")) + sum(line.split().count("e") for line in lines) == 1000
