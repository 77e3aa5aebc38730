"""Trains and scores the learned normalizers, and rewrites their tables in docs/measurements.md. Allow half an hour."""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean
from typing import Any

import polars as pl

import textnorm
from benchmarks import tmvar
from benchmarks.accuracy import PAGE, markdown, score_english, with_block
from benchmarks.measuring import corpora_parser
from textnorm.evaluation.readers import read_corpus

Rows = Iterator[list[str]]
_HISTORICAL = {
    "de-anselm": "Anselm",
    "de-ridges": "RIDGES",
    "is": "Icelandic",
    "sl-bohoric": "Bohorič",
    "sl-gaj": "Gaj",
}
_CLEAN_TEXT = {"Sindhi-Urdu": "sd.wiki-sentences.txt", "Kashmiri-Urdu": "kswiki-20221201.txt"}
_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def _figure(result: "textnorm.Evaluation", metric: str = "accuracy", column: str = "value") -> str:
    value = result.scores.filter(metric=metric)[column].item()
    return "" if value is None else f"{value:.1f}"


def _with_interval(result: "textnorm.Evaluation", metric: str = "accuracy") -> str:
    return "{} ({} to {})".format(*(_figure(result, metric, column) for column in ("value", "low", "high")))


def _with_unseen(result: "textnorm.Evaluation") -> str:
    return f"{_figure(result)}; {_figure(result, 'unseen_accuracy')}"


def historical(corpora: Path, scratch: Path) -> Rows:
    yield ["corpus", "as is", "grammar", "lookup", "`de-historical`", "`wfst`", "its 95% interval", "training"]
    for folder, name in _HISTORICAL.items():
        (dev,), (train,) = ((corpora / "historical" / folder).glob(f"*.{part}.txt*") for part in ("dev", "train"))
        lang, started = folder[:2], time.process_time()
        wfst = textnorm.train(train, scratch / folder, task="historical", lang=lang, preprocess="bollmann")
        cost = f"{len(read_corpus(train, preprocess='bollmann').items):,} pairs, {time.process_time() - started:.0f} s"
        systems: list[Any] = [textnorm.load(lang, "historical"), "lookup", wfst]
        systems += [textnorm.load(model="de-historical")] * (lang == "de")
        grammar, lookup, ours, *byt5 = (
            textnorm.evaluate(dev, each, train=train, preprocess="bollmann") for each in systems
        )
        interval = f"{_figure(ours, column='low')} to {_figure(ours, column='high')}"
        yield [
            name,
            _figure(ours, column="baseline"),
            _figure(grammar),
            _with_unseen(lookup),
            "".join(map(_with_unseen, byt5)),
            _with_unseen(ours),
            interval,
            cost,
        ]


def lexical(corpora: Path, scratch: Path) -> Rows:
    columns: dict[str, list[float]] = {}
    for dev in sorted(corpora.glob("lexical/*/dev.norm")):
        train, lang = dev.with_name("train.norm"), dev.parent.name
        wfst = textnorm.train(train, scratch / lang, task="lexical", lang=lang)
        lookup, ours = (textnorm.evaluate(dev, each, train=train) for each in ("lookup", wfst))
        columns[lang] = [each[metric] or 0 for metric in ("err", "unseen_accuracy") for each in (lookup, ours)]
    columns["mean"] = list(map(mean, zip(*columns.values(), strict=True)))
    yield ["", *columns]
    for row, name in enumerate(("ERR, lookup", "ERR, `wfst`", "unseen, lookup", "unseen, `wfst`")):
        yield [name, *(f"{column[row]:.1f}" for column in columns.values())]


def orthography(corpora: Path, scratch: Path) -> Rows:
    sets, levels = corpora / "script/perso-arabic", range(20, 101, 20)
    yield ["language and letters", "real text", *(f"noise {level}" for level in levels)]
    for name in "Sorani-Arabic", "Sorani-Persian", *_CLEAN_TEXT:
        stage = textnorm.load("ckb", "orthography")
        if name in _CLEAN_TEXT:
            text, mapping = sets / "clean-text" / _CLEAN_TEXT[name], sets / f"mappings/{name}.tsv"
            stage = textnorm.train(text, scratch / name, task="orthography", mapping=mapping)
        real = [textnorm.evaluate(path, stage, bleu=True) for path in sets.glob(f"real/{name}.dev.src")]
        noisy = [textnorm.evaluate(sets / f"flores-noisy/{name}/dev_{level}.src", stage, bleu=True) for level in levels]
        yield [
            name.replace("-", " in "),
            "".join(f"{_with_interval(each, 'chrf')}; {_figure(each, 'chrf', 'baseline')}" for each in real),
            *(f"{_figure(each, 'chrf')}; {_figure(each, 'chrf', 'baseline')}" for each in noisy),
        ]


def spoken(corpora: Path, scratch: Path) -> Rows:
    stages = {
        "grammar alone": textnorm.load("en"),
        "model alone": textnorm.load(model="en-spoken", options={"filter": "off"}),
        "model, filtered": textnorm.load(model="en-spoken"),
    }
    yield ["corpus", *stages]
    for name in "Google", "LibriTTS", "EngConf":
        results = [score_english(corpora, name, stage) for stage in stages.values()]
        yield [
            name,
            *(f"{_figure(each, 'accuracy_to_change')}; {each.rows['changes_value'].sum()}" for each in results),
        ]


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
    each.__name__: each for each in (historical, lexical, orthography, spoken, terms)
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
