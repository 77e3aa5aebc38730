"""The flags that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from textnorm.api import load
from textnorm.core.errors import SettingError
from textnorm.core.stage import TextStage
from textnorm.io.paths import FORMATS, MARKUPS

Lang = Annotated[str | None, typer.Option("--lang", "-l", metavar="CODE", help="The language, such as lt.")]
Task = Annotated[str, typer.Option("--task", "-t", metavar="TASK", help="The form to put the text into.")]
Classes = Annotated[
    list[str] | None, typer.Option("--classes", metavar="A,B", help="Apply only these classes of edit.")
]
Skip = Annotated[list[str] | None, typer.Option("--skip", metavar="A,B", help="Leave these classes as written.")]
LexiconFile = Annotated[
    Path | None,
    typer.Option("--lexicon", metavar="FILE", help="Your own replacements, patterns and kept forms, as TSV."),
]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="A choice that the grammar offers. Repeatable."),
]
GrammarFile = Annotated[
    Path | None, typer.Option("--grammar", metavar="FILE", help="A table from 'textnorm compile', in place of --lang.")
]
Model = Annotated[
    str | None,
    typer.Option("--model", "-m", metavar="NAME", help="A trained model: a folder, a bundled one or a hub id."),
]
Vocabulary = Annotated[
    Path | None,
    typer.Option("--vocabulary", metavar="FILE", help="For --task terms: a table of ids and names, or OBO."),
]
Markup = Annotated[
    str | None,
    typer.Option("--markup", metavar="NAME", help=f"{', '.join(MARKUPS)} or none. By default, a file's name tells."),
]
StripMarkup = Annotated[bool, typer.Option("--strip-markup", help="Give plain text to speak, with no markup.")]
Inputs = Annotated[list[str] | None, typer.Argument(metavar="[INPUT]...", help="With none, or -, standard input.")]
Seed = Annotated[int, typer.Option("--seed", min=0, metavar="N", help="The same seed gives the same result.")]
CorpusFormat = Annotated[
    str | None,
    typer.Option(
        "--format", metavar="NAME", help="pairs, google, nemo, manifest, norm, words, parallel, phrases or pubtator."
    ),
]
Target = Annotated[Path | None, typer.Option("--target", metavar="FILE", help="The answers, line for line.")]
CorpusColumns = Annotated[
    str | None, typer.Option("--columns", metavar="INPUT,ANSWER[,CLASS]", help="A table's columns.")
]
Reverse = Annotated[bool, typer.Option("--reverse", help="Swap inputs and answers.")]
Preprocess = Annotated[str | None, typer.Option("--preprocess", metavar="bollmann", help="For historical word pairs.")]
Json = Annotated[bool, typer.Option("--json", help="Write JSON Lines: each line's source, text and edits.")]

Output = Annotated[
    str, typer.Option("--output", "-o", metavar="PATH", show_default=False, help="A file, or a folder for many inputs.")
]
Format = Annotated[
    str | None,
    typer.Option("--format", metavar="NAME", help=f"If the name does not show it: {', '.join(FORMATS)}, json."),
]
Encoding = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="The input's encoding, if not UTF-8 and with no BOM.")
]
Separator = Annotated[str | None, typer.Option("--separator", metavar="SIGN", help="Of a CSV file; found by default.")]
Sheet = Annotated[str | None, typer.Option("--sheet", metavar="NAME", help="Of a workbook; found by default.")]
Quotes = Annotated[
    str | None, typer.Option("--quotes", metavar="csv|text", help="Whether quotes enclose fields, or are plain text.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would happen to the first rows, and write nothing.")]
OnError = Annotated[
    str, typer.Option("--on-error", metavar="stop|reject", help="Stop at a bad row, or put it in a rejects file.")
]
Engine = Annotated[str, typer.Option("--engine", metavar="local|ray", help="Ray shares the files among workers.")]
Address = Annotated[
    str | None, typer.Option("--address", metavar="ADDRESS", help="A Ray cluster; by default a local one.")
]
AllowCode = Annotated[
    bool, typer.Option("--allow-code", help="Let the pipeline run the Python functions that it names.")
]
Threads = Annotated[
    int | None, typer.Option("--threads", min=1, max=256, metavar="N", help="By default, one for each core, up to 8.")
]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress and no summary.")]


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
