"""`textnorm train` and `textnorm noise`."""

import random
import sys
from pathlib import Path
from typing import Annotated

import typer

from textnorm.cli import options as flags
from textnorm.cli.terminal import visible
from textnorm.io.lines import read_lines
from textnorm.io.paths import expand

_Files = list[Path] | None


def train(
    corpus: Annotated[Path, typer.Argument(metavar="TRAIN", help="Examples, in any format that evaluate reads.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to save the model.")],
    task: Annotated[
        str,
        typer.Option(
            "--task", "-t", metavar="TASK", help="historical, lexical, orthography, capitals, spoken or terms."
        ),
    ],
    lang: flags.Lang = None,
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="memory, wfst (the default), byt5 or hybrid.")
    ] = None,
    dev: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Examples to score the model on, for its card.")
    ] = None,
    wordlist: Annotated[
        _Files, typer.Option(metavar="FILE", help="Modern words, in place of wordfreq. Repeatable.")
    ] = None,
    mapping: Annotated[
        _Files, typer.Option(metavar="FILE", help="Letters, where TRAIN is clean text. Repeatable.")
    ] = None,
    vocabulary: flags.Vocabulary = None,
    encoder: Annotated[str | None, typer.Option(metavar="NAME", help="For terms: a sentence encoder.")] = None,
    cross_encoder: Annotated[str | None, typer.Option(metavar="NAME", help="For terms: a cross-encoder.")] = None,
    base: Annotated[str | None, typer.Option(metavar="NAME", help="A checkpoint to fine-tune.")] = None,
    framing: Annotated[str | None, typer.Option(metavar="NAME", help="word, context or sentence.")] = None,
    steps: Annotated[int | None, typer.Option(min=1, metavar="N", help="The most steps; by default 20 epochs.")] = None,
    pretrain: Annotated[int, typer.Option(min=0, metavar="N", help="Steps on synthetic noise, before those.")] = 0,
    subwords: Annotated[int, typer.Option(min=0, metavar="N", help="SentencePiece pieces, in place of bytes.")] = 0,
    seed: flags.Seed = 0,
    format: flags.CorpusFormat = None,
    target: flags.Target = None,
    columns: flags.CorpusColumns = None,
    reverse: flags.Reverse = False,
    preprocess: flags.Preprocess = None,
    encoding: flags.Encoding = None,
    quiet: flags.Quiet = False,
) -> None:
    """Train a normalizer on your own examples. Run it again to resume a network."""
    from textnorm.training.train import train as run

    run(
        corpus, output, task=task, lang=lang, method=method, dev=dev, wordlist=wordlist or [], mapping=mapping or [],
        vocabulary=vocabulary, encoder=encoder, cross_encoder=cross_encoder, base=base, framing=framing, steps=steps,
        pretrain=pretrain, subwords=subwords, seed=seed,
        format=format, target=target, columns=columns.split(",") if columns else (), reverse=reverse,
        preprocess=preprocess, encoding=encoding,
        progress=None if quiet else lambda message: print(message, file=sys.stderr, flush=True),
    )  # fmt: skip
    if dev and not quiet:
        print(visible((output / "README.md").read_text(encoding="utf-8").partition("## Scores\n\n")[2]), end="")


def index(
    vocabulary: Annotated[Path, typer.Argument(metavar="VOCABULARY", help="A table of ids and names, or OBO.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to save the index.")],
    encoder: Annotated[str, typer.Option(metavar="NAME", show_default=False, help="A sentence encoder.")] = "",
    encoding: flags.Encoding = None,
) -> None:
    """Index a vocabulary once, for use with --model."""
    from textnorm.terms import Terms

    Terms({"vocabulary": str(vocabulary), "options": {"encoder": encoder, "encoding": encoding or ""}}).save(output)


def noise(
    mapping: Annotated[Path, typer.Option(metavar="FILE", help="Each letter, and what writers type for it.")],
    inputs: flags.Inputs = None,
    level: Annotated[float, typer.Option(metavar="PERCENT", help="The share of letters that a writer replaces.")] = 100,
    seed: flags.Seed = 0,
    encoding: flags.Encoding = None,
) -> None:
    """Write each line of clean text as it might be typed in another language's letters."""
    from textnorm.tasks.learned.noise import noisy, read_mapping

    lines = (line for path in expand(inputs or ["-"]) for line in read_lines(path, encoding))
    for line in noisy(lines, read_mapping(mapping), level, random.Random(seed)):
        print(line)
