import gzip
import json
import random

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textnorm
from tests.conftest import ROOT, SAMPLES
from textnorm import Pipeline, Step, TextnormError
from textnorm.evaluation.values import said_digits


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def evaluate(name, content, system=str, files=None, **options):
        for each, text in ({name: content} | (files or {})).items():
            data = text.encode()
            (tmp_path / each).write_bytes(gzip.compress(data) if each.endswith(".gz") else data)
        return textnorm.evaluate(name, system, **options)

    return evaluate


def items(result):
    return result.rows.select("class", "source", "references").rows()


PAIRS = [("", "a 1", ["a one", "a first"]), ("", '"b"', ["b"])]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.tsv.gz", 'a 1\ta one\r\n"b"\tb\n\na 1\ta first\n', PAIRS),
        ("a.csv", '\ufeffa 1;a one\n"""b""";b\na 1;a first\n', PAIRS),
        ("a.csv", 'Title\nid,Spoken, Written\n1,a one,a 1\n2,b,"""b"""\n3,a first,a 1\n', PAIRS),
        ("a.tsv", "NUM\t1\tone\n", [("NUM", "1", ["one"])]),
        ("a.csv", "NUM,1,one\n", [("NUM", "1", ["one"])]),
        ("test_cases_money.txt", "$1~one dollar\n", [("money", "$1", ["one dollar"])]),
        ("a.txt", 'a 1~~RAW\na one~~1\na won~~0\na first~~1\n"b"~~RAW\nb~~1\n', PAIRS),
        ("a.txt", '~a 1\na one\na first\n~"b"\nb\n', PAIRS),
        ("a.json", '{"text": "1", "gt_normalized": "one", "normalized": "x"}\n', [("", "1", ["one"])]),
        (
            "output-00099-of-00100",
            "PLAIN\tIt\t<self>\nPUNCT\t.\tsil\n<eos>\t<eos>\nURL\ta.b\ta_letter sil dot b_letter\n",
            [("PLAIN", "It", ["It"]), ("PUNCT", ".", ["."]), ("URL", "a.b", ["a dot b"])],
        ),
        (
            "a.norm",
            "pre\tpreview\nview\t\n\nu\tyou\n",
            [("", "pre", ["preview"]), ("", "view", [""]), ("", "u", ["you"])],
        ),
        ("a.txt", "vnd\tund\n\nvnd\tuns\n", [("", "vnd", ["und"]), ("", "vnd", ["uns"])]),
    ],
)
def test_formats_are_detected(evaluate, name, content, expected):
    assert items(evaluate(name, content)) == expected


def test_parallel_files_parquet_columns_and_the_reverse(evaluate, tmp_path):
    assert items(evaluate("a.src", "1\n1\n", files={"a.trg": "one\nwon\n"})) == [("", "1", ["one"]), ("", "1", ["won"])]
    pl.DataFrame({"x": ["1"], "y": [["one", "a"]], "z": [7]}).write_parquet(tmp_path / "a.parquet")
    assert items(textnorm.evaluate("a.parquet", str, columns=["x", "y", "z"])) == [("7", "1", ["one", "a"])]
    assert items(evaluate("a.tsv", "1\tone\n", reverse=True)) == [("", "one", ["1"])]


def test_bollmanns_preprocessing(evaluate):
    result = evaluate("a.txt", "A\u0308b\tA b\n.\t.\nlone\n12\t12\n12\tzwölf\n", preprocess="bollmann")
    assert items(result) == [("", "äb", ["a÷b"]), ("", "00", ["00"]), ("", "12", ["zwölf"])]


def test_a_phrase_must_stand_as_whole_words(evaluate):
    content = "written\tnumeral\tnext_word\na\tdu\tnamai\nb\tdu\tnamai\n"
    assert evaluate("a.tsv", content, ["Ten du namai.", "vidu namai"]).rows["correct"].to_list() == [True, False]


@pytest.mark.parametrize(
    ("name", "content", "files", "message"),
    [
        ("a.tsv", "", {}, "holds no examples"),
        ("a.tsv", "a\tb\nc\n", {}, "a.tsv, line 2: it has 1 fields"),
        ("a.csv", "a,b\nc,d\ne,f,g\n", {}, "a.csv, line 3: it has 3 fields"),
        ("a.tsv", "Title\t\na\tb\n", {}, "line 1: it has no answer"),
        ("a.tsv", "a 1\ta one\tnote\n", {}, "look like text"),
        ("a.norm", "a\tb\nc\n", {}, "a.norm, line 2"),
        ("a.txt", "a~b\nc\n", {}, "a.txt, line 2"),
        ("a.txt", "P\ta\ta\n<eos>\t<eos>\nP\ta\n", {}, "a.txt, line 3"),
        ("a.txt", "plain\n", {}, "format of a.txt is not clear"),
        ("a.jsonl", '{"text": "a", "target": "b"}\n{"text": "a"}\n', {}, "a.jsonl, line 2"),
        ("a.src", "a\nb\n", {"a.trg": "a\n"}, "a.src has 2 lines and a.trg has 1"),
        ("a.tsv", "a\tb\nc\td\n", {"p": "b\n"}, "p has 1 predictions, and a.tsv has 2"),
        ("a.tsv", "a\tb\nc\td\n", {"p": "c\td\na\tb\n"}, "p, line 1: its input is 'c', but a.tsv, line 1 has 'a'"),
        ("a.norm", "a\tb\n\nc\td\n", {"p": "b\nd\n\n"}, "p, line 2: a.norm has no item there"),
    ],
)
def test_bad_input_names_the_place(evaluate, name, content, files, message):
    with pytest.raises(TextnormError, match=message):
        evaluate(name, content, "p" if "p" in files else str, files)


@pytest.mark.parametrize("predictions", ["you\n\nb\nx\n\n", "you\nb\nx", "u\tyou\n\nb\tb\nc\tx\n"])
def test_layouts_of_predictions(evaluate, predictions):
    assert evaluate("a.norm", "u\tyou\n\nb\tb\nc\td\n", "p", {"p": predictions}).rows["output"].to_list() == [
        "you",
        "b",
        "x",
    ]


def test_the_metrics_of_tokens(evaluate):
    gold = "u\tyou\nr\tare\nok\tok\n\nhi\thi\nu\tyou\n\nno\tno\n"
    result = evaluate(
        "a.norm", gold, ["you", "r", "okay", "hi", "you", "no"], {"t.norm": "u\tyou\nr\tor\n"}, train="t.norm"
    )
    counts = {row["metric"]: (row["count"], row["total"]) for row in result.scores.to_dicts()}
    assert counts == {
        "accuracy": (4, 6),
        "accuracy_to_change": (2, 3),
        "sentence_accuracy": (2, 3),
        "sentence_accuracy_to_change": (1, 2),
        "seen_accuracy": (2, 3),
        "unseen_accuracy": (2, 3),
        "err": (1, 3),
        "precision": (2, 3),
        "recall": (2, 3),
        "needless_changes": (1, 3),
        "wer": (2, 6),
        "cer": (4, 18),
    }
    assert result.scores["baseline"][0] == 50
    assert textnorm.evaluate("a.norm", "lookup", train="t.norm").rows["output"].to_list() == [
        "you",
        "or",
        "ok",
        "hi",
        "you",
        "no",
    ]


@pytest.mark.parametrize("wrap", [lambda stage: stage, lambda stage: Pipeline([Step(stage, "text", into="spoken")])])
def test_a_stage_reads_tokens_in_their_sentence(evaluate, lt, wrap):
    gold = "P\tper\t<self>\nN\t3\ttris\nP\tdienas\t<self>\nN\t5\tpenkis\nM\tkm\tkilometrus\nP\t.\tsil\n<eos>\t<eos>\n"
    result = evaluate("a.tsv", gold, wrap(lt))
    assert result.rows["output"].to_list() == ["per", "tris", "dienas", "penkis kilometrus", "", "."]
    assert result.by_class.select("class", "value", "baseline").rows() == [
        ("P", 100, 100),
        ("N", 100, 0),
        ("M", 100, 0),
    ]


def test_rankings(evaluate):
    predictions = '["x", "a", "y"]\n{"source": "2", "candidates": ["b"]}\n["x", "y", "z"]\n["x", "y", "d"]\n'
    result = evaluate("a.tsv", "1\ta\n2\tb\n3\tc\n4\td\n", "p.jsonl", {"p.jsonl": predictions})
    assert (result["accuracy"], result["top_1"], result["top_3"]) == (25, 25, 75)


@pytest.mark.parametrize(
    ("options", "right"),
    [
        ({}, 0),
        ({"ignore": "case"}, 1),
        ({"ignore": "final-punctuation"}, 1),
        ({"ignore": ["punctuation"]}, 2),
        ({"ignore": "case,punctuation,spacing"}, 4),
        ({"same_words": {"and": "", "oh": "zero"}}, 1),
    ],
)
def test_only_what_is_named_is_ignored(evaluate, options, right):
    gold = "".join(f"{number}\t{answer}\n" for number, answer in enumerate(["a b"] * 4 + ["one zero"]))
    assert evaluate("a.tsv", gold, ["A b", "a b.", "a-b", "ab", "one and oh"], **options).rows["correct"].sum() == right


def test_both_sides_go_through_a_stage(evaluate, lt):
    result = evaluate("a.tsv", "x\tper 3 dienas\ny\ta du\n", ["per tris dienas", "a 2"], normalize_with=lt)
    assert (result["accuracy"], "lang='lt'" in result.about["matching"]) == (100, True)


@pytest.mark.parametrize(
    ("text", "digits"),
    [
        ("du tūkstančiai tryliktais", "2013"),
        ("milijonas du šimtai tūkstančių šimtas", "1200100"),
        ("25 tūkstančius ir 3 mln., 007", "250003000000007"),
        ("devyniolika devyniasdešimt", "1990"),
        ("šimtas, penki; nulis nulis", "100500"),
        ("minus du kablelis penki, -2,5 ir 3-4.", "-2.5-2.534"),
    ],
)
def test_the_numbers_that_a_text_says(lt, text, digits):
    assert said_digits(text, lt.number_words) == digits


def test_errors_that_change_a_number_are_counted_apart(evaluate):
    gold = "".join(f"{letter} -25 m\t{letter} minus dvidešimt penki metrai\n" for letter in "abcde")
    outputs = [
        "a minus dvidešimt penkis metrus",
        "b minus du penki",
        "c -25 m",
        "d minus penkiasdešimt du",
        "e dvidešimt penki",
    ]
    assert evaluate("a.tsv", gold, outputs, lang="lt").rows["changes_value"].to_list() == [
        False,
        False,
        False,
        True,
        True,
    ]


def random_corpus(seed, count=300):
    rng = random.Random(seed)
    texts = [
        " ".join(rng.choices(["a", "bb", "ą", "cat,", "", "d\u00a0e"], k=rng.randint(1, 9))) + " z"
        for _ in range(2 * count)
    ]
    return "".join(f"{n}\t{text}\n" for n, text in enumerate(texts[:count])), texts[:count], texts[count:]


def test_wer_and_cer_equal_jiwers(evaluate):
    jiwer = pytest.importorskip("jiwer")
    gold, references, outputs = random_corpus(1)
    result = evaluate("a.tsv", gold, outputs)
    assert (result["wer"], result["cer"]) == pytest.approx(
        (100 * jiwer.wer(references, outputs), 100 * jiwer.cer(references, outputs))
    )


@given(st.text("ab .", max_size=9), st.lists(st.text("ab .", max_size=9), min_size=1, max_size=3))
def test_short_texts_and_several_answers_score_as_in_sacrebleu(text, answers):
    sacrebleu = pytest.importorskip("sacrebleu")
    from textnorm.evaluation import overlap

    texts, references = [text, "a b a b"], [[answer, "a b a b ."] for answer in answers]
    for counts, score, theirs in [
        (overlap.bleu_counts, overlap.bleu, sacrebleu.corpus_bleu),
        (overlap.chrf_counts, overlap.chrf, sacrebleu.corpus_chrf),
    ]:
        sums = np.sum(list(map(counts, texts, zip(*references, strict=True))), axis=0, keepdims=True)
        assert score(sums)[0] == pytest.approx(theirs(texts, references).score)


def test_bleu_and_chrf_equal_sacrebleus(evaluate):
    sacrebleu = pytest.importorskip("sacrebleu")
    gold, references, outputs = random_corpus(2)
    result = evaluate("a.tsv", gold, outputs, bleu=True)
    expected = sacrebleu.corpus_bleu(outputs, [references]).score, sacrebleu.corpus_chrf(outputs, [references]).score
    assert (result["bleu"], result["chrf"]) == pytest.approx(expected)


def test_the_interval_and_the_paired_test(evaluate):
    gold = "".join(f"{number}\ta\n" for number in range(400))

    def compared(other):
        return evaluate("a.tsv", gold, list("a" * 200 + "b" * 200), against=list(other)).scores.row(0, named=True)

    # 50% of 400 has a standard error of 2.5. Twelve more errors on the same items are clear all the same.
    paired, crossed = compared("a" * 188 + "b" * 212), compared("b" * 212 + "a" * 188)
    assert (paired["low"], paired["high"]) == pytest.approx((45.1, 54.9), abs=0.6)
    assert paired["difference"] == crossed["difference"] == 3
    assert paired["p"] < 0.01 < 0.3 < crossed["p"]


def test_the_command(run, tmp_path):
    (tmp_path / "a.tsv").write_text("a 2\ta du\na 3\ta keturi\n")
    command = "evaluate", "a.tsv", "--lang", "lt"
    assert "Matching: ignoring case" in run(*command, "--ignore", "case", "--fail-under", "50").out
    assert json.loads(run(*command, "--json").out)["scores"][0]["value"] == 50
    assert "wer is 25.00, which is worse than 10" in run(*command, "--fail-under", "wer=10", status=3).err
    assert "Did you mean 'accuracy'" in run(*command, "--fail-under", "acuracy=1", status=2).err
    assert "would be overwritten" in run(*command, "--report", "a.tsv", status=2).err
    (tmp_path / "p.jsonl").write_text(run("normalize", "--lang", "lt", "--json", stdin="a 2\na 3").out)
    own = run("evaluate", "a.tsv", "--grammar", SAMPLES / "counting.v1.tnfst", "--against", "p.jsonl", "--json")
    assert json.loads(own.out)["scores"][0]["difference"] == -50


def test_the_table_in_the_docs_is_current(corpora):
    from benchmarks.accuracy import updated_page

    assert updated_page(corpora) == (ROOT / "docs" / "measurements.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("folder", "expected"), [("de-ridges", 82.4), ("is", 82.4), ("sl-bohoric", 80.8)])
def test_the_lookup_matches_an_independent_count(corpora, folder, expected):
    (dev,), (train,) = ((corpora / "historical" / folder).glob(f"*.{part}.txt*") for part in ("dev", "train"))
    found = textnorm.evaluate(dev, "lookup", train=train, preprocess="bollmann")["accuracy"]
    assert found == pytest.approx(expected, abs=0.06)
