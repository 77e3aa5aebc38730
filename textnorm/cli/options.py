"""The flags that choose a stage, shared by the commands that run one."""

from pathlib import Path
from typing import Annotated

import typer

from textnorm.api import load
from textnorm.errors import SettingError
from textnorm.stage import TextStage

Lang = Annotated[str | None, typer.Option("--lang", "-l", metavar="CODE", help="The language, such as lt.")]
Task = Annotated[str, typer.Option("--task", "-t", metavar="TASK", help="The form to put the text into.")]
Classes = Annotated[
    list[str] | None, typer.Option("--classes", metavar="A,B", help="Apply only these classes of edit.")
]
Skip = Annotated[list[str] | None, typer.Option("--skip", metavar="A,B", help="Leave these classes as written.")]
LexiconFile = Annotated[
    Path | None, typer.Option("--lexicon", metavar="FILE", help="Your own expansions and do-not-touch entries, as TSV.")
]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="A choice that the grammar offers. Repeatable."),
]
GrammarFile = Annotated[
    Path | None, typer.Option("--grammar", metavar="FILE", help="A table from 'textnorm compile', in place of --lang.")
]
Json = Annotated[bool, typer.Option("--json", help="Write JSON Lines: each line's source, text and edits.")]


def load_stage(
    lang: str | None,
    task: str,
    classes: list[str] | None,
    skip: list[str] | None,
    lexicon: Path | None,
    options: list[str] | None,
    grammar: Path | None,
) -> TextStage:
    chosen = {}
    for option in options or ():
        name, equals, value = option.partition("=")
        if not equals:
            raise SettingError(f"--option {option} has no value. Write it as --option NAME=VALUE.")
        chosen[name.strip()] = value.strip()
    return load(lang, task, classes=classes, skip=skip, lexicon=lexicon, options=chosen, grammar=grammar)
