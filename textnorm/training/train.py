"""`textnorm.train`."""

from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from textnorm.api import load
from textnorm.core.errors import SettingError, unknown
from textnorm.core.stage import TextStage
from textnorm.io.lines import read_lines
from textnorm.tasks.learned import folder
from textnorm.tasks.learned.memory import PairMemory
from textnorm.training import capitals, orthography, terms
from textnorm.training.calibrating import caution
from textnorm.training.card import card
from textnorm.training.examples import in_sentences, modern_words, sentences_of
from textnorm.training.job import Job, PathLike, Trained
from textnorm.training.wfst import Learner

TASKS = ("historical", "lexical", "orthography", "spoken", "terms", "capitals")
METHODS = ("memory", "wfst", "byt5", "hybrid")
_FRAMINGS = ("word", "context", "sentence", "span")


def train(
    corpus: PathLike,
    output: PathLike,
    *,
    task: str,
    lang: str | None = None,
    method: str | None = None,
    dev: PathLike | None = None,
    wordlist: PathLike | Sequence[PathLike] = (),
    mapping: PathLike | Sequence[PathLike] = (),
    vocabulary: PathLike | None = None,
    encoder: str | None = None,
    cross_encoder: str | None = None,
    base: str | None = None,
    framing: str | None = None,
    steps: int | None = None,
    pretrain: int = 0,
    subwords: int = 0,
    seed: int = 0,
    format: str | None = None,
    target: PathLike | None = None,
    columns: Sequence[str] = (),
    reverse: bool = False,
    preprocess: str | None = None,
    encoding: str | None = None,
    progress: Callable[[str], None] | None = None,
) -> TextStage:
    """Trains a model, saves it in the folder `output` with its card, and returns it. docs/training.md is the guide."""
    reading: dict[str, Any] = {"format": format, "target": target and Path(target), "columns": columns}
    reading |= {"reverse": reverse, "preprocess": preprocess, "encoding": encoding}
    job = Job(
        Path(corpus), Path(output).absolute(), task, lang or "und", method or ("byt5" if task == "spoken" else "wfst"),
        None if dev is None else Path(dev), _paths(wordlist), _paths(mapping),
        None if vocabulary is None else Path(vocabulary), encoder, cross_encoder, base, framing, steps, pretrain,
        subwords, seed, reading, progress or (lambda message: None),
    )  # fmt: skip
    _check(job)
    about, files = _trained(job)
    about = {
        "textnorm": version("textnorm"),
        "task": task,
        "lang": job.lang,
        "method": job.method,
        "seed": seed,
    } | about
    folder.save(job.output, about, files)
    (job.output / folder.CHECKPOINT).unlink(missing_ok=True)
    stage = load(model=job.output)
    job.progress("scoring" if dev else "saved; there are no scores without --dev")
    folder.write(job.output / folder.CARD_NAME, card(job, about, stage).encode())
    return stage


def _paths(given: PathLike | Sequence[PathLike]) -> list[Path]:
    return [Path(each) for each in given] if isinstance(given, list | tuple) else [Path(given)]  # type: ignore[arg-type]


def _check(job: Job) -> None:
    for what, name, known in (
        ("task", job.task, TASKS),
        ("method", job.method, METHODS),
        ("framing", job.framing or "word", _FRAMINGS),
    ):
        if name not in known:
            raise unknown(what, name, known, "to train")
    is_neural = job.method in ("byt5", "hybrid")
    if not is_neural and (job.base or job.framing or job.steps or job.pretrain or job.subwords):
        raise SettingError(
            "--base, --framing, --steps, --pretrain and --subwords are for a network. Add --method byt5."
        )
    if job.mappings and (job.task != "orthography" or job.method not in ("wfst", "byt5")):
        raise SettingError("--mapping is for --task orthography, with the method wfst or byt5.")
    if job.task != "terms" and (job.vocabulary or job.encoder or job.cross_encoder):
        raise SettingError("--vocabulary, --encoder and --cross-encoder are for --task terms.")
    if job.task == "terms" and (job.method != "wfst" or job.wordlists):
        raise SettingError("terms have one method, and no word list. Leave out --method and --wordlist.")
    if job.task == "capitals" and job.method != "wfst":
        raise SettingError("capitals have one method. Leave out --method.")
    if job.task == "spoken" and job.method != "byt5":
        raise SettingError("a model of spoken form chooses among a grammar's readings. Use --method byt5.")
    if min(job.steps or 0, job.pretrain, job.subwords, job.seed) < 0:
        raise SettingError("--steps, --pretrain, --subwords and --seed cannot be negative.")
    folder.require_free(job.output)
    if job.dev:  # a fault in it should not show only at the end
        list(read_lines(job.dev, job.reading["encoding"])) if job.task == "capitals" else job.read(job.dev)


def _trained(job: Job) -> Trained:
    if job.task == "terms":
        return terms.train(job)
    if job.task == "capitals":
        return capitals.train(job)
    if job.method in ("byt5", "hybrid"):
        import textnorm.tasks.learned.byt5  # noqa: F401 - it names the missing extra
        from textnorm.training import byt5

        return byt5.train(job)
    if job.mappings:
        return Trained({"method": "channel"}, {**orthography.channel(job).tables()})
    corpus = job.read(job.corpus)
    sentences = sentences_of(corpus, learns_case=job.learns_case)
    if job.method == "memory":
        return Trained(
            {"learns_case": job.learns_case}, {"memory": PairMemory.of(sentences, learns_case=job.learns_case).table}
        )
    in_context = in_sentences(sentences)
    model, trials = Learner(sentences, modern_words(job), job.learns_case, in_context).model(job.seed, job.progress)
    about = {"learns_case": job.learns_case, "in_context": in_context}
    return Trained(about | caution(job, sentences, trials), {**model.tables()})
