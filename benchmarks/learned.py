"""Trains and scores the learned normalizers, and rewrites their tables in docs/measurements.md. Allow an hour."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean

import polars as pl

import textnorm
from benchmarks import old_english, tmvar
from benchmarks.accuracy import PAGE, markdown, score_english, with_block
from benchmarks.measuring import corpora_parser
from textnorm import catalog
from textnorm.evaluation.capitals import score_capitals

Rows = Iterator[list[str]]
_HISTORICAL = {
    "de-anselm": "Anselm",
    "de-ridges": "RIDGES",
    "is": "Icelandic",
    "sl-bohoric": "Bohorič",
    "sl-gaj": "Gaj",
}
_CLEAN_TEXT = {"Sindhi-Urdu": "sd.wiki-sentences.txt", "Kashmiri-Urdu": "kswiki-20221201.txt"}
_ENGLISH, _MULTILINGUAL = "distilbert/distilbert-base-uncased", "FacebookAI/xlm-roberta-base"
_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def _figure(result: "textnorm.Evaluation", metric: str = "accuracy", column: str = "value") -> str:
    value = result.scores.filter(metric=metric)[column].item()
    return "" if value is None else f"{value:.1f}"


def _with_interval(result: "textnorm.Evaluation", metric: str = "accuracy") -> str:
    return "{} ({} to {})".format(*(_figure(result, metric, column) for column in ("value", "low", "high")))


def historical(corpora: Path, scratch: Path) -> Rows:
    yield ["corpus", "as is", "grammar", "lookup", "`wfst`", "`wfst` in sentences", "`hybrid`"]
    for folder, name in _HISTORICAL.items():
        (dev,), (train,) = ((corpora / "historical" / folder).glob(f"*.{part}.txt*") for part in ("dev", "train"))
        trained = partial(textnorm.train, train, task="historical", lang=folder[:2], preprocess="bollmann")
        score = partial(textnorm.evaluate, dev, train=train, preprocess="bollmann")
        results = [
            score(textnorm.load(folder[:2], "historical")),
            score("lookup"),
            score(trained(scratch / "wfst")),
            score(trained(scratch / "sentences", format="norm"), format="norm"),
            score(trained(scratch / "hybrid", method="hybrid", pretrain=700, steps=1100)),
        ]
        yield [name, _figure(results[0], column="baseline"), *map(_figure, results)]


def german(corpora: Path, scratch: Path) -> Rows:
    news = (corpora / "text/ntrex/de.txt").read_text(encoding="utf-8")
    stages = {"the grammar": textnorm.load("de", "historical"), "`de-historical`": textnorm.load(model="de-historical")}
    stages["the same, with `confidence=0.9`"] = textnorm.load(model="de-historical", options={"confidence": 0.9})
    yield ["system", "RIDGES", "RIDGES in sentences", "Anselm", "Anselm in sentences", "modern news left alone"]
    for name, stage in stages.items():
        devs = (next(corpora.glob(f"historical/{folder}/*.dev.txt")) for folder in ("de-ridges", "de-anselm"))
        results = (
            textnorm.evaluate(dev, stage, format=format, preprocess="bollmann")
            for dev in devs
            for format in ("words", "norm")
        )
        yield [name, *map(_figure, results), f"{100 - 100 * len(stage.analyze(news).edits) / len(news.split()):.2f}"]


def english(corpora: Path, scratch: Path) -> Rows:
    return old_english.rows(corpora)


def capitals(corpora: Path, scratch: Path) -> Rows:
    yield ["language", "precision", "recall", "F1"]
    for lang in catalog.model_languages("capitals"):
        news = (corpora / f"text/ntrex/{lang}.txt").read_text(encoding="utf-8").splitlines()[::2]
        yield [lang, *(f"{each:.1f}" for each in score_capitals(textnorm.load(lang, "capitals"), news))]


def lexical(corpora: Path, scratch: Path) -> Rows:
    yield ["language", "lookup", "`wfst`", "`wfst` with XLM-R", "mean confidence of `wfst`", "% of its changes right"]
    found = []
    for dev in sorted(corpora.glob("lexical/*/dev.norm")):
        train, lang = dev.with_name("train.norm"), dev.parent.name
        wfst = textnorm.train(train, scratch / lang, task="lexical", lang=lang)
        chosen = textnorm.load(model=scratch / lang, options={"chooser": _MULTILINGUAL})
        results = [textnorm.evaluate(dev, each, train=train) for each in ("lookup", wfst, chosen)]
        rows = results[1].rows
        sentences = rows.group_by("sentence").agg(pl.col("source").str.join(" "))["source"].to_list()
        sure = mean(chance or 0 for each in wfst.analyze_batch(sentences) for chance in each.confidences)
        right = mean(rows.filter(pl.col("output") != pl.col("source"))["correct"])
        found.append([*(each["err"] or 0 for each in results), 100 * sure, 100 * right])
        yield [lang, *(f"{each:.1f}" for each in found[-1])]
    yield ["mean", *(f"{mean(column):.1f}" for column in zip(*found, strict=True))]


def orthography(corpora: Path, scratch: Path) -> Rows:
    sets, levels = corpora / "script/perso-arabic", range(20, 101, 20)
    yield ["language and letters", "output", "real text", *(f"noise {level}" for level in levels)]
    for name in "Sorani-Arabic", "Sorani-Persian", *_CLEAN_TEXT:
        stage = textnorm.load("ckb", "orthography")
        if name in _CLEAN_TEXT:
            text, mapping = sets / "clean-text" / _CLEAN_TEXT[name], sets / f"mappings/{name}.tsv"
            stage = textnorm.train(text, scratch / name, task="orthography", mapping=mapping)
        real = [textnorm.evaluate(path, stage, bleu=True) for path in sets.glob(f"real/{name}.dev.src")]
        noisy = [textnorm.evaluate(sets / f"flores-noisy/{name}/dev_{level}.src", stage, bleu=True) for level in levels]
        for output, column in ("ours", "value"), ("the input", "baseline"):
            figures = [_figure(each, "chrf", column) for each in (*real, *noisy)]
            yield [name.replace("-", " in "), output, *[""] * (not real), *figures]


def spoken(corpora: Path, scratch: Path) -> Rows:
    stages = {
        "the grammar": textnorm.load("en"),
        "the grammar with DistilBERT": textnorm.load("en", options={"chooser": _ENGLISH}),
        "`en-spoken`": textnorm.load(model="en-spoken"),
        "`en-spoken` with `filter=off`": textnorm.load(model="en-spoken", options={"filter": "off"}),
    }
    yield ["system", "Google", "EngConf", "errors that seem to change a number"]
    for label, stage in stages.items():
        results = [score_english(corpora, name, stage) for name in ("Google", "EngConf")]
        changed = sum(each.rows["changes_value"].sum() for each in results)
        yield [label, *(_figure(each, "accuracy_to_change") for each in results), str(changed)]


def terms(corpora: Path, scratch: Path) -> Rows:
    esco, titles = (corpora / "terms/jobbert-esco" / name for name in ("esco_occupations_en.tsv.gz", "titles.csv.gz"))
    halves = scratch / "even.csv", scratch / "odd.csv"
    for start, path in enumerate(halves):
        pl.read_csv(titles)[start::2].write_csv(path)
    train, dev = (
        corpora / "terms/ncbi-disease" / name for name in ("NCBItrainset_corpus.txt.gz", "NCBIdevelopset_corpus.txt")
    )

    def row(name: str, result: "textnorm.Evaluation", unseen: str = "unseen_accuracy") -> list[str]:
        return [name, _with_interval(result), _figure(result, "top_5"), _figure(result, unseen)]

    yield ["set and method", "top 1", "top 5", "top 1, unseen"]
    for encoder, label in ("", ""), (_ENCODER, ", with MiniLM"):
        stage = textnorm.load(task="terms", vocabulary=esco, options={"encoder": encoder})
        yield row(f"job titles, no labels{label}", textnorm.evaluate(titles, stage), "accuracy")
    stage = textnorm.train(halves[0], scratch / "jobs", task="terms", vocabulary=esco)
    yield row("job titles, trained on half", textnorm.evaluate(halves[1], stage, train=halves[0]))
    for encoder, label in ("", ""), (_ENCODER, ", with MiniLM"):
        result = textnorm.evaluate(
            dev, textnorm.train(train, scratch / "ncbi", task="terms", encoder=encoder), train=train
        )
        yield row(f"NCBI-disease{label}", result)
        shared = [
            set(own.split("|")) & set(gold[0].split("|"))
            for own, gold in result.rows.select("output", "references").rows()
        ]
        yield ["the same, where one id of a composite counts", f"{100 * mean(map(bool, shared)):.1f}", "", ""]
    right = [verdict for _, _, verdict in tmvar.verdicts(corpora / "terms/tmvar/dev.tsv")]
    yield ["tmVar's mentions, by `variants`", f"{100 * mean(right):.1f}", "", ""]


_SECTIONS: dict[str, Callable[[Path, Path], Rows]] = {
    each.__name__: each for each in (historical, german, english, capitals, lexical, orthography, spoken, terms)
}


def main() -> None:
    parser = corpora_parser(__doc__)
    parser.add_argument("--only", choices=_SECTIONS, action="append")
    arguments = parser.parse_args()
    for name in arguments.only or _SECTIONS:
        with tempfile.TemporaryDirectory() as scratch:
            print(table := markdown(_SECTIONS[name](arguments.corpora, Path(scratch))), flush=True)
        PAGE.write_text(with_block(PAGE.read_text(encoding="utf-8"), name, table), encoding="utf-8")


if __name__ == "__main__":
    main()
