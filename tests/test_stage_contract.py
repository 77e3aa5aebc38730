"""What every stage must do, member by member. A new kind of stage joins one of the lists."""

import ast
import asyncio
import json
import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import polars as pl
import pytest
from demo_plugin import Center, Shout
from demo_plugin.protocol import Change, Countries, Ditto, Rank
from polars.testing import assert_frame_equal, assert_series_equal

import textnorm
from tests.conftest import ROOT, SAMPLES
from textnorm import FittedStage, FrameStage, Function, LinkingStage, TextStage, TextStream, numeric
from textnorm.pipeline import registry
from textnorm.steps import ByLanguage, Case, Deduplicate, DropRows, Parse, Replace, Trim
from textnorm.tasks.text import step_class
from textnorm.tasks.text.step import StepOptions
from textnorm.terms import Link

VOCABULARY = SAMPLES / "vocabulary.tsv"
PATTERNS = [["ES", "Sąjunga"], [r"(\d+) aukšte", r"aukšte \1", "pattern"], [r"\d{4}|W\w", "", "pattern"]]
STAGES = [
    {"lang": "lt"},
    {"lang": "lt", "skip": "date", "lexicon": {"ES": "Europos Sąjunga"}, "options": {"ordinals": "pronominal"}},
    {"lang": "lt", "classes": []},
    {"lang": "lt", "lexicon": PATTERNS},
    {"lang": "en", "task": "scoring", "lexicon": PATTERNS},
    {"model": SAMPLES / "model.v1", "lexicon": PATTERNS},
    {"task": "terms", "vocabulary": VOCABULARY, "lexicon": PATTERNS[1:2]},
    {"grammar": SAMPLES / "counting.v1.tnfst"},
    {"lang": "th"},
    {"lang": "lt", "markup": "markdown"},
    {"lang": "lt", "markup": "html", "strip_markup": True, "options": {"keep": "emoji"}},
    {"lang": "en", "task": "written", "options": {"smallest": "0"}},
    {"task": "clean", "options": {"case": "fold"}},
    {"lang": "hi", "task": "script"},
    {"lang": "en", "task": "scoring"},
    {"lang": "de", "task": "historical", "options": {"level": "glyphs"}},
    {"task": "variants"},
    {"model": SAMPLES / "model.v1"},
    {"model": SAMPLES / "model.v1", "lexicon": {"ES": ""}},
    {"lang": "ckb", "task": "orthography"},
    {"lang": "lt", "task": "capitals", "options": {"confidence": "0.5"}},
    {"task": "terms", "vocabulary": VOCABULARY},
    {"task": "terms", "vocabulary": VOCABULARY, "lexicon": {"ES": ""}},
    {"model": SAMPLES / "terms.v1", "options": {"mode": "text"}},
]
BUILDERS = [Shout, Ditto, Countries, Trim, partial(Case, "upper"), partial(Replace, r"(\d) ", r"\1-")]
TEXTS = [
    "",
    " ",
    "ES 12 m. 3 aukšte",
    "dr. 2001 m.",
    "\ud800 1 \0",
    "nieko",
    "Bbalu ſ V600E",
    "tumour",
    "lt",
    "e\u0301",
]
ENCODABLE = [text for text in TEXTS if "\ud800" not in text]
DOCUMENT = 'ES 12 m.\r\n"\n\nWilson disease (WD)\rWD\ndr. 1'


@pytest.fixture(params=[*STAGES, *BUILDERS], ids=lambda each: str(getattr(each, "func", each)))
def stage(request):
    return textnorm.load(**request.param) if request.param in STAGES else request.param()


def rebuilt(stage):
    return registry.factory(registry.name_of(stage))(**json.loads(json.dumps(stage.settings)))


def assert_same_counts(stage, counts, analyses):
    """A chain counts each step's edits, and its analysis merges those that overlap."""
    merged = Counter(kind for each in analyses for edit in each.edits for kind in edit.kind.split("+"))
    if stage.settings.get("task") == "scoring":  # 5 becomes five and then 5 again, which the analysis leaves out
        assert counts >= merged
        return
    assert counts.keys() == merged.keys()
    assert counts == merged or any("+" in edit.rule for each in analyses for edit in each.edits)


def test_every_way_to_call_it_agrees(stage):
    analyses = [stage.analyze(text) for text in TEXTS]
    expected = [analysis.text for analysis in analyses]
    assert stage.batch(iter(TEXTS)) == list(map(stage, TEXTS)) == expected
    assert stage.analyze_batch(TEXTS) == analyses
    texts, counts = stage.normalize_batch(TEXTS)
    assert texts == expected
    assert_same_counts(stage, counts, analyses)
    assert stage.batch([]) == stage.analyze_batch([]) == stage.records([]) == []


def test_lines_of_bytes_agree_with_single_lines(stage):
    analyses = stage.analyze_batch(DOCUMENT.splitlines())
    endings = ["\r\n", "\n", "\n", "\r", "\n", ""]
    result, summary = stage.normalize_lines(DOCUMENT.encode())
    assert result.decode() == "".join(each.text + ending for each, ending in zip(analyses, endings, strict=True))
    assert summary.changed == sum(each.text != each.source for each in analyses)
    assert_same_counts(stage, summary.edits, analyses)


@pytest.mark.parametrize("texts", [ENCODABLE, []], ids=len)
def test_columns_agree_with_single_texts(stage, texts):
    column, analyses = pl.Series("a", [None, *texts], pl.String), stage.analyze_batch(texts)
    result, counts = stage.normalize_column(column)
    assert_series_equal(result, pl.Series("a", [None, *(each.text for each in analyses)], pl.String))
    assert_same_counts(stage, counts, analyses)
    assert stage.edits_column(column).to_list() == [
        None,
        *([edit._asdict() for edit in each.edits] for each in analyses),
    ]


def test_records_are_analyses_in_json(stage):
    for record, analysis in zip(stage.records(TEXTS), stage.analyze_batch(TEXTS), strict=True):
        assert json.loads(json.dumps(record)).items() >= analysis.to_dict().items()


def test_candidates_start_with_the_chosen_reading(stage):
    for text in TEXTS:
        found = [(span.start, span.end, *span.readings[0][:2]) for span in stage.candidates(text)]
        assert found == [(edit.start, edit.end, edit.replacement, 0) for edit in stage.analyze(text).edits]


def test_timed_words_spell_the_normalized_text(stage):
    words = stage.timed([("tumour", 0, 1), ("2", 1, 2)])
    assert [each.word for each in words] == stage("tumour 2").split()
    assert (words[0].start, words[-1].end) == (0, 2)


@pytest.mark.parametrize("size", [1, 4, 100])
def test_a_stream_gives_the_whole_text_however_it_is_cut(stage, size):
    before, stream = stage.batch(DOCUMENT.splitlines()), stage.stream()
    pieces = [stream.feed(DOCUMENT[start : start + size]) for start in range(0, len(DOCUMENT), size)]
    early, text = "".join(pieces), "".join([*pieces, stream.flush()])
    assert stream.flush() == ""
    if stage.markup:
        assert text == stage(DOCUMENT)
        return
    assert early.endswith("\n") if stream.by_lines else early.count("\n") == text.count("\n")
    assert text == stage.stream().stage.normalize_lines(DOCUMENT.encode())[0].decode()
    assert (text.splitlines() != before) == (stream.ordered and text == stage(DOCUMENT))
    assert stage.batch(DOCUMENT.splitlines()) == before


def test_sentences_hold_the_words_of_the_stream(stage):
    async def awaited(pieces):
        for piece in pieces:
            yield piece

    async def collected():
        return [each async for each in stage.asentences(awaited(DOCUMENT))]

    stream, sentences = stage.stream(), list(stage.sentences(iter(DOCUMENT)))
    assert " ".join(sentences).split() == (stream.feed(DOCUMENT) + stream.flush()).split()
    assert asyncio.run(collected()) == sentences
    assert stage.is_full_stop("It has ended. Then", 12)


def test_what_it_declares_is_true(stage):
    assert stage.gpus >= 0
    assert "a".encode(stage.legacy_encoding or "utf-8") == b"a"
    assert all(isinstance(each, str) for pair in (stage.number_words or {}).items() for each in pair)
    assert stage.idempotent_key is None or stage.batch(stage.batch(TEXTS)) == stage.batch(TEXTS)


@pytest.mark.parametrize("form", ["NFC", "NFKD"])
def test_a_step_with_an_idempotent_key_leaves_its_output_alone(form):
    step, twin = (step_class("unicode")({}, StepOptions({"form": form}, [])) for _ in range(2))
    assert step.idempotent_key == twin.idempotent_key is not None
    assert twin.batch(step.batch(TEXTS)) == step.batch(TEXTS) != TEXTS


@pytest.mark.parametrize("build", [Countries, lambda: textnorm.load(task="terms", vocabulary=VOCABULARY)])
def test_links_name_its_entries_in_every_caller(build, tmp_path):
    stage = build()
    found = stage.link(["lt", "tumour", "xqz"], context="a text", top_k=1)
    ((mention, best),) = [(text, own[0]) for text, own in zip(["lt", "tumour", "xqz"], found, strict=True) if own]
    assert stage.takes_mentions
    assert best.id in stage.ids
    assert stage(mention) == best.name
    assert pl.select(pl.lit(mention).textnorm.link(stage)).item()["id"] == best.id
    (tmp_path / "gold.tsv").write_text(f"mention\tid\n{mention}\t{best.id}\n")
    assert textnorm.evaluate(tmp_path / "gold.tsv", stage)["accuracy"] == 100


def test_plain_settings_rebuild_it(stage):
    twin = rebuilt(stage)
    assert (twin.settings, twin.fingerprint()) == (stage.settings, stage.fingerprint())
    assert twin.batch(TEXTS) == stage.batch(TEXTS)


def test_the_fingerprint_follows_grammars_and_code():
    stages = [textnorm.load("lt"), textnorm.load("en"), textnorm.load("lt", "scoring"), textnorm.load("en", "scoring")]
    stages += [Shout(), Ditto(), Function(json.dumps), Function(ast.dump)]
    stages += [textnorm.Pipeline([textnorm.Step(stage, "a"), textnorm.Step(stage, "b")]) for stage in stages]
    assert len({stage.fingerprint() for stage in stages}) == len(stages)


def test_changing_its_settings_does_not_change_it(stage):
    before = json.dumps(stage.settings)
    for value in stage.settings.values():
        if not isinstance(value, str | bool):
            value.clear()
    assert json.dumps(stage.settings) == before


def test_it_travels_to_worker_processes(stage):
    assert pickle.loads(pickle.dumps(stage)).batch(TEXTS) == stage.batch(TEXTS)


def test_threads_share_it(stage):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(stage.analyze, TEXTS * 200)) == [stage.analyze(text) for text in TEXTS] * 200


@pytest.mark.parametrize("wrong", [None, 5, b"5"])
@pytest.mark.parametrize("settings", STAGES, ids=str)
def test_it_takes_only_text(settings, wrong):
    stage = textnorm.load(**settings)
    for call in (stage, stage.analyze, lambda text: stage.batch([text]), stage.stream().feed):
        with pytest.raises(TypeError, match="expected a str"):
            call(wrong)
    with pytest.raises(TypeError, match="list of texts"):
        stage.batch("one text")


FRAME = pl.DataFrame(
    {
        "x": [1.5, 4.0, 2.0, 8.0, 5.0, 7.0],
        "v": [[1.0, 2.0], [2.0, 1.0], [4.0, 4.5], [0.0, 3.0], [5.0, 1.0], [2.0, 6.0]],
        "text": ["tumour", "WD", "xqz"] * 2,
        "key": ["a", "b"] * 3,
        "weight": [1, 2, 3] * 2,
        "day": [f"2024-01-0{day}" for day in range(1, 7)],
    }
)
FRAME_STAGES = [
    (numeric.ZScore(by="key", decimal=","), "x"),
    (numeric.MinMax(), "x"),
    (numeric.MaxAbs(), "x"),
    (numeric.DecimalScaling(), "x"),
    (numeric.Robust(), "x"),
    (numeric.Quantile(), "x"),
    (numeric.Tokon(), "x"),
    (numeric.Log(), "x"),
    (numeric.BoxCox(), "x"),
    (numeric.YeoJohnson(by="key"), "x"),
    (numeric.Clip(), "x"),
    (numeric.Difference(), "x"),
    (Parse("date", lang="en"), "day"),
    (numeric.Rolling(2, keep_statistics=True), "x"),
    (numeric.Expanding(time="day", sort=True), "x"),
    (numeric.Exponential(2, by="key"), "x"),
    (numeric.PreviousDay(time="day"), "x"),
    (numeric.InstanceNorm(keep_statistics=True), "v"),
    (numeric.Whiten(weights="weight"), "v"),
    (Link(VOCABULARY, context="key"), "text"),
    (Function("builtins:str.upper", inverse="builtins:str.lower"), "key"),
    (ByLanguage("key", task="clean"), "text"),
    (Center(), "x"),
    (Change(), "x"),
    (Rank(), "x"),
]


def summaries(stage, column, size):
    needed = FRAME.select(column, *stage.key_columns, *stage.fit_columns)
    return [stage.summarize(part, [column]) for part in needed.iter_slices(size)]


def applied(stage, column, frame=FRAME):
    return stage.transform(frame.select(column, *stage.key_columns).lazy(), {column: "out"}).collect()


@pytest.fixture(params=FRAME_STAGES, ids=lambda pair: type(pair[0]).__name__)
def frame_stage(request):
    stage, column = request.param
    return stage.fit_summaries(summaries(stage, column, 6)) if isinstance(stage, FittedStage) else stage, column


def test_it_reads_and_writes_only_the_columns_that_it_names(frame_stage):
    stage, column = frame_stage
    result = applied(stage, column)
    assert result.columns == [column, *stage.key_columns, "out", *stage.extra_columns("out")]
    assert_series_equal(result[column], FRAME[column])


def test_batches_give_what_the_whole_frame_does(frame_stage):
    stage, column = frame_stage
    advance = stage.stream({column: "out"}) or (lambda part: applied(stage, column, part))
    parts = FRAME.select(column, *stage.key_columns).iter_slices(6 if stage.needs_all_rows else 2)
    assert_frame_equal(pl.concat(map(advance, parts)), applied(stage, column))


def test_a_file_gives_what_the_whole_frame_does(frame_stage, tmp_path, monkeypatch):
    """A stage with a decimal mark gets the numbers of a CSV file as numbers."""
    stage, column = frame_stage
    monkeypatch.setattr("textnorm.io.tables.base.BATCH_ROWS", 2)
    source = tmp_path / ("in.jsonl" if stage.decimal_mark is None else "in.csv")
    given = FRAME.select(column, *stage.key_columns)
    if stage.decimal_mark is None:
        given.write_ndjson(source)
    else:
        given.write_csv(source, separator=";", decimal_comma=True)
    textnorm.Pipeline([textnorm.Step(stage, column, "out")]).run(source, tmp_path / "out.parquet")
    assert_series_equal(pl.read_parquet(tmp_path / "out.parquet")["out"], applied(stage, column)["out"])


def test_its_inverse_restores_the_column_or_says_that_there_is_none(frame_stage):
    stage, column = frame_stage
    written = applied(stage, column).drop(column).lazy()
    if isinstance(stage, Link | Change | Rank | ByLanguage | Parse) or not getattr(stage, "keep_statistics", True):
        with pytest.raises(textnorm.SettingError, match="undone"):
            stage.inverse_transform(written, {"out": column})
    else:
        restored = stage.inverse_transform(written, {"out": column}).collect()[column]
        assert_series_equal(restored[1:], FRAME[column][1:], abs_tol=0.05)


def test_with_no_history_it_continues_as_it_starts(frame_stage):
    stage, column = frame_stage
    assert_frame_equal(applied(stage.continuing(FRAME.clear().lazy()), column), applied(stage, column))


def test_a_frame_stage_is_rebuilt_from_its_settings_and_travels(frame_stage):
    stage, column = frame_stage
    twin = rebuilt(stage)
    twin = twin.with_statistics(stage.statistics) if isinstance(stage, FittedStage) else twin
    assert (twin.settings, twin.fingerprint(), twin.gpus) == (stage.settings, stage.fingerprint(), stage.gpus)
    assert_frame_equal(applied(pickle.loads(pickle.dumps(twin)), column), applied(stage, column))


@pytest.mark.parametrize(
    ("unfitted", "column"), [pair for pair in FRAME_STAGES if isinstance(pair[0], FittedStage)], ids=repr
)
def test_a_fit_does_not_depend_on_its_batches(unfitted, column):
    first, second, third = summaries(unfitted, column, 2)
    expected = applied(unfitted.fit_summaries(summaries(unfitted, column, 6)), column)
    for fitted in (
        unfitted.with_statistics(unfitted.merge(third, unfitted.merge(first, second))),
        unfitted.with_statistics(*unfitted.merge_all([second, third, first])),
        unfitted.fit_summaries([first]).fit_summaries([second, third], keep=True),
    ):
        assert_frame_equal(applied(fitted, column), expected)
    assert (unfitted.statistics, unfitted.merge_all([])) == (None, [])
    with pytest.raises(textnorm.InputError, match="no rows"):
        unfitted.fit_summaries([])


def test_every_stage_and_every_member_is_covered_and_documented():
    names = {"normalize", *(registry.name_of(stage) for stage, _ in FRAME_STAGES)}
    names |= {registry.name_of(stage) for stage in (*(build() for build in BUILDERS), DropRows(), Deduplicate())}
    assert names >= registry.BUILT_IN.keys()
    classes = TextStage, LinkingStage, TextStream, FrameStage, FittedStage
    members = {name for each in classes for name in dir(each) if name[0] != "_"}
    tree = ast.parse(Path(__file__).read_text(encoding="utf-8"))
    assert members <= {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    page = (ROOT / "docs" / "pipelines.md").read_text(encoding="utf-8")
    assert [name for name in members if f"`{name}`" not in page and f"`{name}(" not in page] == []
