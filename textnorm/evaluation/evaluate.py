"""`textnorm.evaluate`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from textnorm import catalog
from textnorm.core.errors import SettingError
from textnorm.core.stage import LinkingStage, TextStage
from textnorm.evaluation.bootstrap import figures, score_table
from textnorm.evaluation.matching import Matching
from textnorm.evaluation.readers import read_corpus
from textnorm.evaluation.result import Evaluation
from textnorm.evaluation.scoring import Gold, Judged
from textnorm.evaluation.systems import Outputs, System, lookup_of, outputs_of
from textnorm.fst.table import load_table
from textnorm.pipeline.pipeline import Pipeline

_PathLike = str | os.PathLike[str]
_MOST_CLASSES = 200


def evaluate(
    corpus: _PathLike,
    system: System,
    *,
    against: System | None = None,
    train: _PathLike | None = None,
    ignore: str | Iterable[str] = (),
    same_words: Mapping[str, str] | None = None,
    normalize_with: TextStage | None = None,
    lang: str | None = None,
    bleu: bool = False,
    format: str | None = None,
    target: _PathLike | None = None,
    columns: Sequence[str] = (),
    reverse: bool = False,
    preprocess: str | None = None,
    encoding: str | None = None,
) -> Evaluation:
    """Scores a system on a reference corpus. docs/evaluation.md describes the formats and the metrics.

    Args:
        system: A stage, a pipeline, a function of one text, a file or list of predictions, or "lookup" for the
            commonest answer in `train`.
        against: A second system, for a paired test.
        train: The training corpus, to score seen and unseen items apart.
        ignore: Any of "case", "punctuation", "final-punctuation" and "spacing".
        same_words: Words that count as another, or with "" are dropped.
        normalize_with: A stage for both sides to go through before they are compared.
        lang: The language of a spoken form, to find errors that change a number. A grammar brings its own.
        bleu: Also BLEU and chrF.
        format, target, columns, reverse, preprocess, encoding: How to read the corpus.
    """
    names = (ignore if isinstance(ignore, str) else ",".join(ignore)).replace(",", " ").split()
    matching = Matching(tuple(names), dict(same_words or {}), normalize_with)
    reading: dict[str, Any] = {"columns": columns, "reverse": reverse, "preprocess": preprocess, "encoding": encoding}
    reading["of_mentions"] = isinstance(system, LinkingStage) and system.takes_mentions
    read = read_corpus(Path(corpus), format=format, target=None if target is None else Path(target), **reading)
    training = None if train is None else read_corpus(Path(train), format=read.format, for_training=True, **reading)
    if bleu and read.level == "phrases":
        raise SettingError("BLEU and chrF need whole references, and this corpus gives only phrases. Leave out --bleu.")

    def outputs(each: System) -> Outputs:
        if not (isinstance(each, str) and each == "lookup"):
            found = outputs_of(each, read)
            return found._replace(texts=[text.replace(" ", "÷") for text in found.texts]) if preprocess else found
        if training is None:
            raise SettingError("the lookup learns from a training corpus. Name one with --train.")
        return outputs_of(lookup_of(training), read)

    seen = None if training is None else {item.source for item in training.items}
    gold = Gold(read, matching, seen, {} if reverse else _number_words(system, lang))
    as_is = Outputs("as is", [item.source for item in read.items])
    judged = [Judged(gold, each) for each in (outputs(system), as_is, *([] if against is None else [outputs(against)]))]
    about = {
        "corpus": read.name,
        "format": read.format + ", reversed" * reverse + ", with Bollmann's preprocessing" * bool(preprocess),
        "level": read.level,
        "items": len(read.items),
        "system": judged[0].outputs.name,
        "against": None if against is None else judged[2].outputs.name,
        "matching": str(matching),
    }
    return Evaluation(about, _scores(judged, bleu), _by_class(gold, judged), _rows(gold, judged))


def _number_words(system: System, lang: str | None) -> Mapping[str, str]:
    if isinstance(system, TextStage) and system.number_words is not None:
        return system.number_words
    for step in system.steps if isinstance(system, Pipeline) else ():
        if isinstance(step.stage, TextStage) and step.stage.number_words:
            return step.stage.number_words
    if lang:
        with suppress(SettingError):  # a language with no grammar has no number words
            return load_table(catalog.find(lang, catalog.DEFAULT_TASK)).number_words
    return {}


def _scores(judged: Sequence[Judged], with_bleu: bool) -> pl.DataFrame:
    depth = max(len(ranking) for each in judged for ranking in each.outputs.rankings or [[]])
    metrics = [each.metrics(depth, with_bleu) for each in judged]
    return score_table(metrics)


def _by_class(gold: Gold, judged: Sequence[Judged]) -> pl.DataFrame:
    kinds = pl.Series("class", [item.kind for item in gold.corpus.items])
    totals = kinds.value_counts().sort("count", "class", descending=[True, False])
    rows = []
    for kind, total in totals.head(_MOST_CLASSES).iter_rows() if kinds.ne("").any() else ():
        among = (kinds == kind).to_numpy()
        shares = [gold.share(each.correct, among) for each in judged]
        rows.append({"class": kind, **figures(shares), "count": int(shares[0].rows[:, 0].sum()), "total": total})
    return pl.DataFrame(rows).fill_nan(None)


def _rows(gold: Gold, judged: Sequence[Judged]) -> pl.DataFrame:
    items, ours = gold.corpus.items, judged[0]
    owners = np.repeat(np.arange(len(items)), [len(item.references) for item in items])
    answers = pl.DataFrame({"item": owners, "answer": [each for item in items for each in item.references]})
    columns: dict[str, Any] = {
        "line": [item.line for item in items],
        "class": [item.kind for item in items],
        "source": [item.source for item in items],
        "references": answers.group_by("item", maintain_order=True).agg("answer")["answer"],
        "output": ours.outputs.texts,
        "correct": ours.correct,
        "should_stay": gold.should_stay,
    }
    columns |= {"sentence": [item.sentence for item in items]} if gold.corpus.level == "tokens" else {}
    if any(item.context for item in items):
        columns["before"], columns["after"] = zip(*(item.neighbourhood() for item in items), strict=True)
    columns |= {} if gold.seen is None else {"seen": gold.seen}
    columns |= {"changes_value": ours.changes_value} if gold.number_words and gold.corpus.level != "phrases" else {}
    for other in judged[2:]:
        columns |= {"other_output": other.outputs.texts, "other_correct": other.correct}
    return pl.DataFrame(columns)
