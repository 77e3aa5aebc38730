"""`textnorm normalize`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from textnorm.api import load
from textnorm.cli import options as flags
from textnorm.cli.pipelines import run_job, show_dry_run
from textnorm.core.errors import SettingError
from textnorm.core.stage import TextStage
from textnorm.io.paths import expand, format_of, is_folder, markup_of, names_folder
from textnorm.pipeline.engine import Engine
from textnorm.pipeline.text_job import TextJob


@click.command
@flags.arguments("inputs", metavar="[INPUT]...", help="Files, globs or folders. With none, or -, standard input.")
@flags.choice_of_stage
@flags.output
@flags.repeated("--column", "-c", metavar="NAME", help="A table's column, or with no header its number. Repeatable.")
@click.option("--into", metavar="NAME", help="Write to a new column, such as spoken or {column}_spoken.")
@flags.markup
@flags.strip_markup
@flags.json
@flags.reading_of_tables
@flags.on_error
@flags.engine
@flags.address
@flags.threads
@flags.quiet
@click.option("--lang-column", metavar="NAME", help="The column with each row's language, in place of --lang.")
@flags.quotes
@flags.dry_run
def normalize(
    inputs: list[str] | None,
    lang: str | None,
    task: str,
    output: str,
    column: list[str] | None,
    into: str | None,
    classes: list[str] | None,
    skip: list[str] | None,
    lexicon: Path | None,
    option: list[str] | None,
    grammar: Path | None,
    model: str | None,
    vocabulary: Path | None,
    markup: str | None,
    strip_markup: bool,
    json: bool,
    format: str | None,
    encoding: str | None,
    separator: str | None,
    sheet: str | None,
    on_error: str,
    engine: str,
    address: str | None,
    threads: int | None,
    quiet: bool,
    lang_column: str | None,
    quotes: str | None,
    dry_run: bool,
) -> None:
    """Normalize text line for line, documents, or the columns of tables."""
    build = load if lang_column is None else _by_language(lang_column, column)

    def stage_for(markup: str | None, strip: bool = strip_markup, options: list[str] | None = option) -> TextStage:
        sources = grammar, model, vocabulary
        return flags.load_stage(lang, task, classes, skip, lexicon, options, *sources, markup, strip, build)

    protected = [path for path in (lexicon, grammar, vocabulary) if path]
    patterns, place = inputs or ["-"], Engine(engine, address, threads)
    # Text is read as rows only to set bad lines aside, or where Ray converts it to the output's format.
    as_rows = (
        column or dry_run or on_error != "stop" or (place.is_ray and format_of(Path(output)) not in (None, "text"))
    )
    markups: list[str] = []
    if not column:
        paths = expand(patterns, leave_out=Path(output) if names_folder(output) else None, documents=True)
        _require_text(paths, format, has_table_flags=bool(into or separator or sheet or quotes))
        markups = sorted({markup or ("" if format else markup_of(path) or "") for path in paths} - {"", "none"})
    if json and (as_rows or place.is_ray or is_folder(output, patterns, can_join=True)):
        raise SettingError("--json is for text that goes to one output. For a column's edits, use .textnorm.edits().")
    if markups:
        from textnorm.documents.formats import OPTIONS
        from textnorm.pipeline.document_job import DocumentJob

        if as_rows:
            raise SettingError(
                "a document has no rows to show, reject or convert. To read it by lines, pass --markup none."
            )
        documents: dict[str, Any] = {each: stage_for(each) for each in markups}
        plain = stage_for(None, False, [each for each in option or () if each.partition("=")[0].strip() not in OPTIONS])
        whole = DocumentJob(plain, documents, markup, encoding, as_json=json)
        return run_job(whole, patterns, output, place, quiet, paths, protected=protected)
    stage = stage_for(markup)
    if not as_rows:
        return run_job(
            TextJob(stage, encoding, as_json=json), patterns, output, place, quiet, paths, protected=protected
        )
    from textnorm.io.tables import ReadOptions
    from textnorm.pipeline.step import Step
    from textnorm.pipeline.table_job import TableJob
    from textnorm.terms.column import with_ids

    step = Step(with_ids(stage) if column else stage, column or "text", into)
    if not column:
        format = "text"
    elif format is None and all(format_of(Path(pattern)) == "text" for pattern in patterns):
        format = "csv"  # a .txt file with columns, as spreadsheets export it
    job = TableJob([step], ReadOptions(format, encoding, separator, sheet, quotes), on_error)
    if dry_run:
        return show_dry_run(job, patterns, output)
    return run_job(job, patterns, output, place, quiet, protected=protected)


def _by_language(lang_column: str, columns: list[str] | None) -> Callable[..., object]:
    if not columns:
        raise SettingError("--lang-column is for tables. Name the text's column with --column.")
    from textnorm.pipeline.by_language import ByLanguage

    return partial(ByLanguage, lang_column)


def _require_text(paths: list[Path], format: str | None, *, has_table_flags: bool) -> None:
    for path in paths:
        if has_table_flags or (format or format_of(path) or "text") != "text":
            raise SettingError(f"{path} is a table, so name a --column. To read it line for line, pass --format text.")
