"""`textnorm train` and `textnorm noise`."""

import random
import sys
from pathlib import Path

import click

from textnorm.cli import options as flags
from textnorm.cli.terminal import visible
from textnorm.io.lines import read_lines
from textnorm.io.paths import expand

_Files = list[Path] | None


@click.command
@click.argument("corpus", type=Path, metavar="TRAIN", help="Examples, in any format that evaluate reads.")
@click.option("--output", "-o", type=Path, required=True, metavar="FOLDER", help="Where to save the model.")
@click.option(
    "--task", "-t", required=True, metavar="TASK", help="historical, lexical, orthography, capitals, spoken or terms."
)
@flags.lang
@click.option("--method", metavar="NAME", help="memory, wfst (the default), byt5 or hybrid.")
@click.option("--dev", type=Path, metavar="FILE", help="Examples to score the model on, for its card.")
@flags.repeated("--wordlist", type=Path, metavar="FILE", help="Modern words, in place of wordfreq. Repeatable.")
@flags.repeated("--mapping", type=Path, metavar="FILE", help="Letters, where TRAIN is clean text. Repeatable.")
@flags.vocabulary
@click.option("--encoder", metavar="NAME", help="For terms: a sentence encoder.")
@click.option("--cross-encoder", metavar="NAME", help="For terms: a cross-encoder.")
@click.option("--base", metavar="NAME", help="A checkpoint to fine-tune.")
@click.option("--framing", metavar="NAME", help="word, context or sentence.")
@click.option("--steps", type=click.IntRange(1), metavar="N", help="The most steps; by default 20 epochs.")
@click.option(
    "--pretrain",
    type=click.IntRange(0),
    default=0,
    show_default=True,
    metavar="N",
    help="Steps on synthetic noise, before those.",
)
@click.option(
    "--subwords",
    type=click.IntRange(0),
    default=0,
    show_default=True,
    metavar="N",
    help="SentencePiece pieces, in place of bytes.",
)
@flags.seed
@flags.reading_of_corpus
@flags.quiet
def train(
    corpus: Path,
    output: Path,
    task: str,
    lang: str | None,
    method: str | None,
    dev: Path | None,
    wordlist: _Files,
    mapping: _Files,
    vocabulary: Path | None,
    encoder: str | None,
    cross_encoder: str | None,
    base: str | None,
    framing: str | None,
    steps: int | None,
    pretrain: int,
    subwords: int,
    seed: int,
    format: str | None,
    target: Path | None,
    columns: str | None,
    reverse: bool,
    preprocess: str | None,
    encoding: str | None,
    quiet: bool,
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


@click.command
@click.argument("vocabulary", type=Path, metavar="VOCABULARY", help="A table of ids and names, or OBO.")
@click.option("--output", "-o", type=Path, required=True, metavar="FOLDER", help="Where to save the index.")
@click.option("--encoder", default="", metavar="NAME", help="A sentence encoder.")
@flags.encoding
def index(vocabulary: Path, output: Path, encoder: str, encoding: str | None) -> None:
    """Index a vocabulary once, for use with --model."""
    from textnorm.terms import Terms

    Terms({"vocabulary": str(vocabulary), "options": {"encoder": encoder, "encoding": encoding or ""}}).save(output)


@click.command
@click.option("--mapping", type=Path, required=True, metavar="FILE", help="Each letter, and what writers type for it.")
@flags.inputs
@click.option(
    "--level",
    type=float,
    default=100,
    show_default=True,
    metavar="PERCENT",
    help="The share of letters that a writer replaces.",
)
@flags.seed
@flags.encoding
def noise(mapping: Path, inputs: list[str] | None, level: float, seed: int, encoding: str | None) -> None:
    """Write each line of clean text as it might be typed in another language's letters."""
    from textnorm.tasks.learned.noise import noisy, read_mapping

    lines = (line for path in expand(inputs or ["-"]) for line in read_lines(path, encoding))
    for line in noisy(lines, read_mapping(mapping), level, random.Random(seed)):
        print(line)
