"""`textnorm normalize`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from textnorm.api import load
from textnorm.catalog import DEFAULT_TASK
from textnorm.cli import options as flags
from textnorm.cli.pipelines import run_job, show_dry_run
from textnorm.core.errors import SettingError
from textnorm.core.stage import TextStage
from textnorm.io.paths import expand, format_of, is_folder, markup_of, names_folder
from textnorm.pipeline.engine import Engine
from textnorm.pipeline.text_job import TextJob


def normalize(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[INPUT]...", help="Files, globs or folders. With none, or -, standard input."),
    ] = None,
    lang: flags.Lang = None,
    task: flags.Task = DEFAULT_TASK,
    output: flags.Output = "-",
    column: Annotated[
        list[str] | None,
        typer.Option(
            "--column", "-c", metavar="NAME", help="A table's column, or with no header its number. Repeatable."
        ),
    ] = None,
    into: Annotated[
        str | None, typer.Option(metavar="NAME", help="Write to a new column, such as spoken or {column}_spoken.")
    ] = None,
    classes: flags.Classes = None,
    skip: flags.Skip = None,
    lexicon: flags.LexiconFile = None,
    option: flags.Options = None,
    grammar: flags.GrammarFile = None,
    model: flags.Model = None,
    vocabulary: flags.Vocabulary = None,
    markup: flags.Markup = None,
    strip_markup: flags.StripMarkup = False,
    json: flags.Json = False,
    format: flags.Format = None,
    encoding: flags.Encoding = None,
    separator: flags.Separator = None,
    sheet: flags.Sheet = None,
    on_error: flags.OnError = "stop",
    engine: flags.Engine = "local",
    address: flags.Address = None,
    threads: flags.Threads = None,
    quiet: flags.Quiet = False,
    lang_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column with each row's language, in place of --lang.")
    ] = None,
    quotes: flags.Quotes = None,
    dry_run: flags.DryRun = False,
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
