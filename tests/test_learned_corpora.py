"""The tasks that learn or link, against the reference corpora. benchmarks/learned.py gives the full figures."""

import subprocess
import sys
from statistics import mean

import pytest

import textnorm
from benchmarks import old_english, tmvar
from tests.conftest import ROOT
from textnorm.evaluation.capitals import score_capitals


@pytest.mark.parametrize(
    ("lang", "folder"), [("de", "de-ridges"), ("is", "is"), ("sl", "sl-bohoric"), ("sl", "sl-gaj")]
)
def test_the_grammars_of_old_spelling_beat_leaving_it_alone(corpora, lang, folder):
    pytest.importorskip("wordfreq")
    dev = next(corpora.glob(f"historical/{folder}/*.dev.txt"))
    assert textnorm.evaluate(dev, textnorm.load(lang, "historical"), preprocess="bollmann")["err"] > 20


@pytest.mark.parametrize(
    ("lang", "task", "most"),
    [*((lang, "historical", 0.0005) for lang in ("en", "de", "lt")), ("en", "lexical", 0.001), ("en", "variants", 0)],
)
def test_modern_news_stays(corpora, lang, task, most):
    pytest.importorskip("wordfreq")
    news = (corpora / f"text/ntrex/{lang}.txt").read_text(encoding="utf-8")
    assert len(textnorm.load(lang, task).analyze(news).edits) <= most * len(news.split())


def test_old_english(corpora):
    pytest.importorskip("wordfreq")
    _, (_, _, recall, precision, _) = old_english.rows(corpora)
    assert (float(recall) > 70, float(precision) > 97) == (True, True)


def test_the_bundled_network_on_old_and_modern_german(corpora):
    pytest.importorskip("transformers")
    stage, news = textnorm.load(model="de-historical"), (corpora / "text/ntrex/de.txt").read_text("utf-8")[:60_000]
    dev = corpora / "historical/de-ridges/german-ridges.dev.txt"
    assert textnorm.evaluate(dev, stage, preprocess="bollmann")["accuracy"] > 87.5
    assert len(stage.analyze(news).edits) < 0.01 * len(news.split())


@pytest.mark.parametrize("lang", ["lt", "en"])
def test_capitals_in_news(corpora, lang):
    news = (corpora / f"text/ntrex/{lang}.txt").read_text(encoding="utf-8").splitlines()[::2]
    assert score_capitals(textnorm.load(lang, "capitals"), news).f1 > 72


def test_a_small_set_of_social_media_text(corpora, tmp_path):
    pytest.importorskip("wordfreq")
    stage = textnorm.train(corpora / "lexical/es/train.norm", tmp_path, task="lexical", lang="es")
    assert textnorm.evaluate(corpora / "lexical/es/dev.norm", stage)["err"] > 40


@pytest.mark.parametrize("script", ["Arabic", "Persian"])
def test_real_sorani(corpora, script):
    pytest.importorskip("sacrebleu")
    path = corpora / f"script/perso-arabic/real/Sorani-{script}.dev.src"
    assert textnorm.evaluate(path, textnorm.load("ckb", "orthography"), bleu=True)["chrf"] > 63


def test_job_titles_diseases_and_variants(corpora, tmp_path):
    jobs, diseases = corpora / "terms/jobbert-esco", corpora / "terms/ncbi-disease"
    esco = textnorm.load(task="terms", vocabulary=jobs / "esco_occupations_en.tsv.gz")
    assert textnorm.evaluate(jobs / "titles.csv.gz", esco)["accuracy"] > 24
    trained = textnorm.train(diseases / "NCBItrainset_corpus.txt.gz", tmp_path, task="terms")
    assert textnorm.evaluate(diseases / "NCBIdevelopset_corpus.txt", trained)["accuracy"] > 76
    assert mean(right for _, _, right in tmvar.verdicts(corpora / "terms/tmvar/dev.tsv")) > 0.85


def test_the_forecasting_example(corpora, tmp_path):
    pytest.importorskip("matplotlib")
    command = [sys.executable, ROOT / "examples/forecast.py", corpora / "numeric/ett/ETTh2.csv", tmp_path / "plot.png"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed == "z-score: MSE 0.3019\ninstance normalization: MSE 0.2728\n"
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
