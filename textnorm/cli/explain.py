"""`textnorm explain`."""

from pathlib import Path

import click

from textnorm.cli import options as flags
from textnorm.cli.terminal import print_columns, visible
from textnorm.io.json_output import json_text
from textnorm.io.lines import STANDARD_STREAM, read_lines


@click.command
@flags.arguments("text", metavar="[TEXT]...", help="With none, each line of standard input.")
@flags.choice_of_stage
@flags.markup
@flags.strip_markup
@click.option("--candidates", is_flag=True, help="Show every reading, with its cost.")
@flags.json
def explain(
    text: list[str] | None,
    lang: str | None,
    task: str,
    classes: list[str] | None,
    skip: list[str] | None,
    lexicon: Path | None,
    option: list[str] | None,
    grammar: Path | None,
    model: str | None,
    vocabulary: Path | None,
    markup: str | None,
    strip_markup: bool,
    candidates: bool,
    json: bool,
) -> None:
    """Show each edit, with its class and its rule."""
    stage = flags.load_stage(
        lang, task, classes, skip, lexicon, option, grammar, model, vocabulary, markup, strip_markup
    )
    lines = [" ".join(text)] if text else read_lines(STANDARD_STREAM, hint="Convert it to UTF-8.")
    for line in ["\n".join(lines)] if stage.markup else lines:
        analysis = stage.analyze(line)
        spans = stage.candidates(line) if candidates else []
        if json:
            record = analysis.to_dict()
            for edit, span in zip(record["edits"], spans, strict=False):
                edit["readings"] = [reading._asdict() for reading in span.readings]
            print(json_text(record), flush=True)
            continue
        print(visible(analysis.text))
        header = ["span", "original", "replacement", "class", "rule"]
        rows = [[f"{e.start}:{e.end}", e.original, e.replacement, e.kind, e.rule] for e in analysis.edits]
        if candidates:
            header.append("cost")
            rows = [
                [f"{span.start}:{span.end}", span.original, each.replacement, each.kind, each.rule, str(each.cost)]
                for span in spans
                for each in span.readings
            ]
        print_columns([header, *rows] if rows else [("no edits",)], "  ")
