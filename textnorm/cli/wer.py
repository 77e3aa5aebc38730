"""`textnorm wer`."""

import json as json_format
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from textnorm.api import load
from textnorm.cli import options as flags
from textnorm.cli.terminal import print_columns, visible
from textnorm.core.errors import SettingError

if TYPE_CHECKING:
    from textnorm.evaluation.result import Evaluation

_CONTEXT = 8  # right words shown on each side of an error
_MOST_ROWS = 6  # of one alignment, which may be of a whole recording
_LABELS = ("REF", "HYP", "")
_Column = tuple[str, str, str]  # the reference's word, the hypothesis's, and the kind of error


@click.command
@click.argument("reference", type=Path, metavar="REF", help="What was said, or a manifest with both sides.")
@click.argument("hypothesis", type=Path, required=False, metavar="[HYP]", help="What the recognizer wrote.")
@flags.lang
@click.option("--format", metavar="NAME[,NAME]", help="lines, kaldi, trn or manifest; found by default.")
@click.option("--keys", metavar="REF,HYP", help="The keys of the texts in a manifest.")
@click.option("--id-key", metavar="KEY", help="The key of the id in a manifest, or none.")
@click.option(
    "--missing",
    default="stop",
    show_default=True,
    metavar="stop|empty|skip",
    help="What to do about an id that only one file has.",
)
@flags.skip
@flags.lexicon_file
@flags.repeated("--ignore", metavar="spacing", help="Count no spaces in the CER, as for Thai.")
@flags.encoding
@click.option(
    "--worst",
    type=click.IntRange(0),
    default=5,
    show_default=True,
    metavar="N",
    help="How many of the worst transcripts to show.",
)
@click.option("--json", is_flag=True, help="Write the figures as JSON, with rates as fractions.")
@click.option("--report", type=Path, metavar="FILE", help="Also write an HTML page.")
def wer(
    reference: Path,
    hypothesis: Path | None,
    lang: str | None,
    format: str | None,
    keys: str | None,
    id_key: str | None,
    missing: str,
    skip: list[str] | None,
    lexicon: Path | None,
    ignore: list[str] | None,
    encoding: str | None,
    worst: int,
    json: bool,
    report: Path | None,
) -> None:
    """Score speech recognition by WER and CER, with both sides in the scoring form."""
    from textnorm.evaluation.matching import Matching
    from textnorm.evaluation.pairing import read_paired
    from textnorm.evaluation.word_errors import error_counts, score_transcripts, worst_rows

    inputs = {path.resolve() for path in (reference, hypothesis, lexicon) if path}
    if report is not None and report.resolve() in inputs:
        raise SettingError(f"{report} is an input, and would be overwritten. Give the report another name.")
    stage = load(lang, "scoring", skip=skip, lexicon=lexicon)
    matching = Matching(tuple(_listed(",".join(ignore or ()))), stage=stage)
    paired = read_paired(
        reference,
        hypothesis,
        formats=_listed(format),
        keys=_listed(keys),
        id_key=id_key,
        missing=missing,
        encoding=encoding,
    )
    if paired.missing or paired.extra:
        fate = "counted as deleted" if missing == "empty" else "left out"
        print(
            f"textnorm: references with no hypothesis, {fate}: {paired.missing:,}. "
            f"Hypotheses with no reference, left out: {paired.extra:,}.",
            file=sys.stderr,
        )
    result = score_transcripts(paired, matching)
    counts, rows = error_counts(result), worst_rows(result, worst)
    if json:
        unpaired = {"missing": paired.missing, "extra": paired.extra}
        print(json_format.dumps(_figures(result, counts) | unpaired | {"worst": rows}, ensure_ascii=False, indent=2))
    else:
        _print_figures(result, counts, lang)
        for row in rows:
            _print_alignment(row)
    if report is not None:
        result.write_report(report)


def _listed(names: str | None) -> list[str]:
    return [name.strip() for name in names.split(",")] if names else []


def _figures(result: "Evaluation", counts: dict[str, int]) -> dict[str, Any]:
    words, characters = (result.scores.filter(metric=name).row(0, named=True) for name in ("wer", "cer"))
    return {
        "wer": words["count"] / words["total"],
        "cer": characters["count"] / characters["total"],
        "words": words["total"],
        **counts,
        "characters": characters["total"],
        "utterances": result.about["items"],
        "wer_interval": [words["low"] / 100, words["high"] / 100],
        "cer_interval": [characters["low"] / 100, characters["high"] / 100],
        "format": result.about["format"],
    }


def _print_figures(result: "Evaluation", counts: dict[str, int], lang: str | None) -> None:
    about = result.about
    print(
        visible(f"Utterances: {about['items']:,}. Format: {about['format']}. Scoring form: {lang or 'any language'}.")
    )
    table = [["%", "", "95% interval", "as is", "count"]]
    for row in result.scores.to_dicts():
        figures = [f"{row['value']:.2f}", f"{row['low']:.2f} to {row['high']:.2f}", f"{row['baseline']:.2f}"]
        table.append([result.label(row["metric"]), *figures, f"{row['count']:,}/{row['total']:,}"])
    print_columns(table)
    print(" ".join(f"{name.capitalize()}: {count:,}." for name, count in counts.items()))


def _print_alignment(row: dict[str, Any]) -> None:
    from textnorm.evaluation.word_errors import aligned

    name = f"line {row['line']}" + f", {row['id']}" * bool(row["id"])
    print(visible(f"\n{name} (errors: {row['errors']:,}, words: {row['words']:,})"))
    columns = [
        (said or "*", heard or "*", "" if said == heard else "I" if not said else "D" if not heard else "S")
        for said, heard in aligned(row["reference"], row["hypothesis"])
    ]
    parts = list(_wrapped(_shortened(columns), shutil.get_terminal_size().columns))
    for part in parts[:_MOST_ROWS]:
        print_columns(list(zip(_LABELS, *part, strict=True)), "  ")
    if more := sum(bool(kind) for part in parts[_MOST_ROWS:] for *_, kind in part):
        print(f"  Errors not shown: {more:,}.")


def _shortened(columns: Sequence[_Column]) -> Iterator[_Column]:
    """Puts an ellipsis in place of the right words that are far from any error."""
    was_near = True
    for index, column in enumerate(columns):
        is_near = any(kind for *_, kind in columns[max(index - _CONTEXT, 0) : index + _CONTEXT + 1])
        if is_near or was_near:
            yield column if is_near else ("…", "…", "")
        was_near = is_near


def _wrapped(columns: Iterator[_Column], width: int) -> Iterator[list[_Column]]:
    from rich.cells import cell_len

    part: list[_Column] = []
    room = left = width - len("  REF")
    for column in columns:
        needed = 2 + max(map(cell_len, column))
        if part and needed > left:
            yield part
            part, left = [], room
        part.append(column)
        left -= needed
    yield part
