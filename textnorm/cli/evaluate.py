"""`textnorm evaluate`."""

import json as json_format
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from textnorm.api import load
from textnorm.catalog import DEFAULT_TASK
from textnorm.cli import options as flags
from textnorm.cli.terminal import print_columns, visible
from textnorm.core.errors import SettingError

if TYPE_CHECKING:
    from textnorm.evaluation.result import Evaluation

_BELOW_THRESHOLD = 3


@click.command
@click.argument("corpus", type=Path, metavar="CORPUS", help="A file of inputs and their accepted answers.")
@flags.choice_of_stage
@click.option("--pipeline", type=Path, metavar="PATH", help="Score this pipeline.")
@flags.allow_code
@click.option("--predictions", type=Path, metavar="FILE", help="Score another system's outputs.")
@click.option("--lookup", is_flag=True, help="Score the commonest answers in --train.")
@click.option("--against", metavar="FILE", help="Compare with these predictions, or with 'lookup'.")
@click.option("--train", type=Path, metavar="FILE", help="Score seen and unseen items apart.")
@flags.repeated("--ignore", metavar="A,B", help="Of case, punctuation, final-punctuation and spacing.")
@flags.repeated("--same-word", metavar="A=B", help="Count word A as B; with no B, drop it. Repeatable.")
@click.option("--normalize-with", metavar="TASK", help="Apply this task to both sides first.")
@click.option("--bleu", is_flag=True, help="Also BLEU and chrF.")
@flags.reading_of_corpus
@click.option("--json", is_flag=True, help="Write the figures as JSON.")
@click.option("--report", type=Path, metavar="FILE", help="Also write an HTML page.")
@flags.repeated("--fail-under", metavar="[METRIC=]PERCENT", help="Exit with 3 if a figure is worse. Repeatable.")
def evaluate(
    corpus: Path,
    lang: str | None,
    task: str,
    classes: list[str] | None,
    skip: list[str] | None,
    lexicon: Path | None,
    option: list[str] | None,
    grammar: Path | None,
    model: str | None,
    vocabulary: Path | None,
    pipeline: Path | None,
    allow_code: bool,
    predictions: Path | None,
    lookup: bool,
    against: str | None,
    train: Path | None,
    ignore: list[str] | None,
    same_word: list[str] | None,
    normalize_with: str | None,
    bleu: bool,
    format: str | None,
    target: Path | None,
    columns: str | None,
    reverse: bool,
    preprocess: str | None,
    encoding: str | None,
    json: bool,
    report: Path | None,
    fail_under: list[str] | None,
) -> None:
    """Score a normalizer against a reference corpus."""
    from textnorm.evaluation.evaluate import evaluate as score
    from textnorm.pipeline.pipeline import Pipeline

    thresholds = [_threshold(each) for each in fail_under or ()]
    if sum(map(bool, (grammar, model, pipeline, predictions, lookup))) > 1:
        raise SettingError(
            "score one of --grammar, --model, --pipeline, --predictions and --lookup. To compare two, use --against."
        )
    inputs = {path.resolve() for path in (corpus, train, target, predictions, Path(against or corpus)) if path}
    if report is not None and report.resolve() in inputs:
        raise SettingError(f"{report} is an input, and would be overwritten. Give the report another name.")
    system: Any = predictions or ("lookup" if lookup else None)
    if pipeline is not None:
        system = Pipeline.load(pipeline, allow_code=allow_code)
    result = score(
        corpus,
        system or flags.load_stage(lang, task, classes, skip, lexicon, option, grammar, model, vocabulary),
        against=against,
        train=train,
        ignore=ignore or (),
        same_words={word: other for word, _, other in (each.partition("=") for each in same_word or ())},
        normalize_with=None if normalize_with is None else load(lang, normalize_with),
        lang=lang if task == DEFAULT_TASK else None,
        bleu=bleu,
        format=format,
        target=target,
        columns=columns.split(",") if columns else (),
        reverse=reverse,
        preprocess=preprocess,
        encoding=encoding,
    )
    if json:
        print(json_format.dumps(result.to_dict(), ensure_ascii=False, indent=2))
    else:
        _print_tables(result)
    if report is not None:
        result.write_report(report)
    _check(result, thresholds)


def _threshold(text: str) -> tuple[str, float]:
    metric, _, number = text.rpartition("=")
    try:
        return metric.strip().lower() or "accuracy", float(number.rstrip("%"))
    except ValueError:
        raise SettingError(f"--fail-under {text} has no number. Write it as 90, or as err=40.") from None


def _check(result: "Evaluation", thresholds: list[tuple[str, float]]) -> None:
    from textnorm.evaluation.scoring import LOWER_IS_BETTER

    failed = False
    for metric, limit in thresholds:
        value = result[metric]
        if value is None or not (value <= limit if metric in LOWER_IS_BETTER else value >= limit):
            print(f"textnorm: {metric} is {_figure(value, 2)}, which is worse than {limit:g}", file=sys.stderr)
            failed = True
    if failed:
        raise click.exceptions.Exit(_BELOW_THRESHOLD)


def _figure(value: float | None, places: int = 1) -> str:
    return "-" if value is None else f"{value:.{places}f}"


def _print_tables(result: "Evaluation") -> None:
    about = result.about
    size = f"{about['items']:,} {about['level']}"
    print(visible(f"{about['corpus']}: {size}. Format: {about['format']}. Matching: {about['matching']}."))
    compared = [about["against"], "p"] if about["against"] else []

    def cells(name: str, row: dict[str, Any]) -> list[str]:
        span = "" if row["low"] is None else f"{_figure(row['low'])} to {_figure(row['high'])}"
        counted = "" if row["total"] is None else f"{row['count']:,}/{row['total']:,}"
        other = [_figure(row["other"]), _figure(row["p"], 3)] if compared else []
        return [name, _figure(row["value"]), span, _figure(row["baseline"]), *other, counted]

    lines = [["%", about["system"], "95% interval", "as is", *compared, "count"]]
    lines += [cells(result.label(row["metric"]), row) for row in result.scores.to_dicts()]
    lines += [cells(f"class {row['class']}", row) for row in result.by_class.to_dicts()]
    print_columns(lines)
