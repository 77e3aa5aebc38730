"""The model card: what a model was trained on, and how it scored."""

import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from textnorm.core.stage import TextStage
from textnorm.evaluation.capitals import score_capitals
from textnorm.evaluation.evaluate import evaluate
from textnorm.io.lines import read_lines
from textnorm.tasks.learned.folder import GOOD_WORDS
from textnorm.training.job import Job

_SHOWN = (
    "accuracy",
    "accuracy_to_change",
    "seen_accuracy",
    "unseen_accuracy",
    "top_5",
    "err",
    "value_errors",
    "cer",
    "chrf",
)


def card(job: Job, about: Mapping[str, Any], stage: TextStage) -> str:
    sources = ", ".join(
        _code(path.name) for path in (job.corpus, *job.wordlists, *job.mappings, *filter(None, [job.vocabulary]))
    )
    facts = [f"- {name.replace('_', ' ')}: {_code(value)}" for name, value in about.items()]
    if job.base:  # a card gets published, so a local folder is named without its place
        facts.append(f"- base: {_code(Path(job.base).resolve().name if Path(job.base).exists() else job.base)}")
    if ("in_context" in about or (job.output / f"{GOOD_WORDS}.parquet").is_file()) and not job.wordlists:
        facts.append(
            "- modern words: wordfreq by Robyn Speer (CC BY-SA 4.0), if it has the language, or else the answers"
        )
    lines = [f"# A textnorm model for {_code(job.task)}", "", f"Trained on {sources}.", "", *facts, "", "## Scores", ""]
    return "\n".join([*lines, *_scores(job, stage), ""])


def _code(value: object) -> str:
    return "`" + re.sub(r"[`\s]", " ", str(value)) + "`"


def _scores(job: Job, stage: TextStage) -> list[str]:
    if job.dev is None:
        return ["None were measured, since no dev set was given."]
    if job.task == "capitals":
        scores = score_capitals(stage, list(read_lines(job.dev, job.reading["encoding"])))
        head = [f"On {_code(job.dev.name)}: the words that start no sentence.", "", "| metric | % |", "|---|---|"]
        return [*head, *(f"| {name} | {value:.1f} |" for name, value in scores._asdict().items())]
    is_spoken = job.task == "spoken"
    result = evaluate(
        job.dev,
        stage,
        train=None if job.mappings or job.reading["target"] or job.task in ("spoken", "orthography") else job.corpus,
        ignore="case,punctuation,spacing"
        if is_spoken
        else ()
        if job.learns_case or job.reading["preprocess"]
        else "case",
        lang=job.lang if is_spoken else None,
        bleu=job.task == "orthography" and find_spec("sacrebleu") is not None,
        **job.reading_of(job.dev),
    )
    about = result.about
    lines = [f"On {_code(job.dev.name)}: {about['items']:,} {about['level']}. Matching: {about['matching']}.", ""]
    lines += ["| metric | % | 95% interval | input as it is |", "|---|---|---|---|"]
    for row in result.scores.drop_nulls(["value", "low"]).to_dicts():
        if row["metric"] in _SHOWN:
            baseline = "" if row["baseline"] is None else f"{row['baseline']:.1f}"
            figures = f"{row['value']:.1f} | {row['low']:.1f} to {row['high']:.1f} | {baseline}"
            lines.append(f"| {result.label(row['metric'])} | {figures} |")
    return lines
