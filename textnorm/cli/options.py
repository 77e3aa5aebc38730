"""The flags that several commands share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from textnorm.api import load
from textnorm.catalog import DEFAULT_TASK
from textnorm.core.errors import SettingError
from textnorm.core.stage import TextStage
from textnorm.io.paths import FORMATS, MARKUPS

_Flag = Callable[[Callable[..., None]], Callable[..., None]]


def _as_list(context: click.Context, parameter: click.Parameter, values: tuple[Any, ...]) -> list[Any] | None:
    """Giving no class at all is not the same as giving an empty list of classes."""
    return list(values) or None


repeated = partial(click.option, multiple=True, callback=_as_list)
arguments = partial(click.argument, nargs=-1, callback=_as_list)

lang = click.option("--lang", "-l", metavar="CODE", help="The language, such as lt.")
task = click.option(
    "--task", "-t", default=DEFAULT_TASK, show_default=True, metavar="TASK", help="The form to put the text into."
)
classes = repeated("--classes", metavar="A,B", help="Apply only these classes of edit.")
skip = repeated("--skip", metavar="A,B", help="Leave these classes as written.")
lexicon_file = click.option(
    "--lexicon", type=Path, metavar="FILE", help="Your own replacements, patterns and kept forms, as TSV."
)
options = repeated("--option", metavar="NAME=VALUE", help="A choice that the grammar offers. Repeatable.")
grammar_file = click.option(
    "--grammar", type=Path, metavar="FILE", help="A table from 'textnorm compile', in place of --lang."
)
model = click.option("--model", "-m", metavar="NAME", help="A trained model: a folder, a bundled one or a hub id.")
vocabulary = click.option(
    "--vocabulary", type=Path, metavar="FILE", help="For --task terms: a table of ids and names, or OBO."
)
markup = click.option(
    "--markup", metavar="NAME", help=f"{', '.join(MARKUPS)} or none. By default, a file's name tells."
)
strip_markup = click.option("--strip-markup", is_flag=True, help="Give plain text to speak, with no markup.")
inputs = arguments("inputs", metavar="[INPUT]...", help="With none, or -, standard input.")
seed = click.option(
    "--seed",
    type=click.IntRange(0),
    default=0,
    show_default=True,
    metavar="N",
    help="The same seed gives the same result.",
)
corpus_format = click.option(
    "--format", metavar="NAME", help="pairs, google, nemo, manifest, norm, words, parallel, phrases or pubtator."
)
target = click.option("--target", type=Path, metavar="FILE", help="The answers, line for line.")
corpus_columns = click.option("--columns", metavar="INPUT,ANSWER[,CLASS]", help="A table's columns.")
reverse = click.option("--reverse", is_flag=True, help="Swap inputs and answers.")
preprocess = click.option("--preprocess", metavar="bollmann", help="For historical word pairs.")
json = click.option("--json", is_flag=True, help="Write JSON Lines: each line's source, text and edits.")

output = click.option("--output", "-o", default="-", metavar="PATH", help="A file, or a folder for many inputs.")
format = click.option("--format", metavar="NAME", help=f"If the name does not show it: {', '.join(FORMATS)}, json.")
encoding = click.option("--encoding", metavar="NAME", help="The input's encoding, if not UTF-8 and with no BOM.")
separator = click.option("--separator", metavar="SIGN", help="Of a CSV file; found by default.")
sheet = click.option("--sheet", metavar="NAME", help="Of a workbook; found by default.")
quotes = click.option("--quotes", metavar="csv|text", help="Whether quotes enclose fields, or are plain text.")
dry_run = click.option("--dry-run", is_flag=True, help="Show what would happen to the first rows, and write nothing.")
on_error = click.option(
    "--on-error",
    default="stop",
    show_default=True,
    metavar="stop|reject",
    help="Stop at a bad row, or put it in a rejects file.",
)
engine = click.option(
    "--engine", default="local", show_default=True, metavar="local|ray", help="Ray shares the files among workers."
)
address = click.option("--address", metavar="ADDRESS", help="A Ray cluster; by default a local one.")
allow_code = click.option("--allow-code", is_flag=True, help="Let the pipeline run the Python functions that it names.")
threads = click.option(
    "--threads", type=click.IntRange(1, 256), metavar="N", help="By default, one for each core, up to 8."
)
quiet = click.option("--quiet", "-q", is_flag=True, help="Show no progress and no summary.")


def _together(*flags: _Flag) -> _Flag:
    """Returns one decorator that adds the flags in their order."""

    def add(command: Callable[..., None]) -> Callable[..., None]:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return add


choice_of_stage = _together(lang, task, classes, skip, lexicon_file, options, grammar_file, model, vocabulary)
reading_of_corpus = _together(corpus_format, target, corpus_columns, reverse, preprocess, encoding)
reading_of_tables = _together(format, encoding, separator, sheet)


def load_stage(
    lang: str | None,
    task: str,
    classes: list[str] | None,
    skip: list[str] | None,
    lexicon: Path | None,
    options: list[str] | None,
    grammar: Path | None,
    model: str | None,
    vocabulary: Path | None,
    markup: str | None = None,
    strip_markup: bool = False,
    build: Callable[..., Any] = load,
) -> TextStage:
    chosen = {}
    for option in options or ():
        name, equals, value = option.partition("=")
        if not equals:
            raise SettingError(f"--option {option} has no value. Write it as --option NAME=VALUE.")
        chosen[name.strip()] = value.strip()
    return build(  # type: ignore[no-any-return]
        lang=lang,
        task=task,
        classes=classes,
        skip=skip,
        lexicon=lexicon,
        options=chosen,
        grammar=grammar,
        model=model,
        vocabulary=vocabulary,
        markup=markup,
        strip_markup=strip_markup,
    )
