"""Scores a recognizer's transcripts, with the metrics and intervals of `evaluate`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein

from textnorm.core.errors import InputError
from textnorm.evaluation.bootstrap import score_table
from textnorm.evaluation.matching import Matching
from textnorm.evaluation.pairing import PairedTranscripts
from textnorm.evaluation.result import Evaluation
from textnorm.evaluation.scoring import Counts, error_rate, percentage, split_words

_KINDS = {"replace": "substitutions", "delete": "deletions", "insert": "insertions"}
# A manifest's text may hold line breaks, which a stage keeps.
_AS_SPACES = str.maketrans("\t\r\n", "   ")


def score_transcripts(paired: PairedTranscripts, matching: Matching) -> Evaluation:
    """The baseline of each score is that of the texts as they are written. Rows hold the texts as they are scored."""
    written_references = [reference.text.translate(_AS_SPACES) for reference, _ in paired.pairs]
    written_hypotheses = [hypothesis.translate(_AS_SPACES) for _, hypothesis in paired.pairs]
    references, hypotheses = matching.forms(written_references), matching.forms(written_hypotheses)
    if not any(map(split_words, references)):
        raise InputError(f"{paired.references.name} has no words to score, so there is no error rate. Check the file.")
    ours = _metrics(references, hypotheses, matching)
    rows = pl.DataFrame(
        {
            "line": [reference.line for reference, _ in paired.pairs],
            "id": [reference.id for reference, _ in paired.pairs],
            "references": references,
            "output": hypotheses,
            "correct": ours["accuracy"].rows[:, 0].astype(bool),
            "errors": ours["wer"].rows[:, 0],
            "words": ours["wer"].rows[:, 1],
        }
    ).with_columns(pl.concat_list("references"), pl.lit("").alias("class"), source=pl.lit(""))
    about = {
        "corpus": paired.references.name,
        "format": " and ".join(dict.fromkeys([paired.references.format, paired.hypotheses.format])),
        "level": "sentences",
        "items": len(rows),
        "system": paired.hypotheses.name,
        "against": None,
        "matching": str(matching),
    }
    scores = score_table([ours, _metrics(written_references, written_hypotheses, matching)])
    return Evaluation(about, scores, pl.DataFrame(), rows)


def _metrics(references: Sequence[str], hypotheses: Sequence[str], matching: Matching) -> dict[str, Counts]:
    answers = [(reference,) for reference in references]
    wer, cer = error_rate(hypotheses, answers, split_words), error_rate(hypotheses, answers, matching.key)
    correct = (wer.rows[:, 0] == 0) | (cer.rows[:, 0] == 0)
    return {"wer": wer, "cer": cer, "accuracy": Counts(np.column_stack([correct, np.ones(len(correct))]), percentage)}


def error_counts(result: Evaluation) -> dict[str, int]:
    """Returns the counts of substitutions, deletions and insertions."""
    wrong = result.rows.filter(pl.col("errors") > 0).select(pl.col("references").list.first(), "output")
    found = Counter(edit.tag for texts in wrong.iter_rows() for edit in Levenshtein.editops(*map(split_words, texts)))
    return {name: found[tag] for tag, name in _KINDS.items()}


def worst_rows(result: Evaluation, count: int) -> list[dict[str, Any]]:
    """Returns the transcripts with the most wrong words, and among equals the shortest first."""
    worst = result.rows.filter(~pl.col("correct")).sort("errors", "words", "line", descending=[True, False, False])
    texts = {"reference": pl.col("references").list.first(), "hypothesis": pl.col("output")}
    return worst.head(min(count, len(worst))).select("line", "id", "errors", "words", **texts).to_dicts()


def aligned(reference: str, hypothesis: str) -> Iterator[tuple[str, str]]:
    """Yields each word with its counterpart, or with "" if it has none."""
    said, heard = split_words(reference), split_words(hypothesis)
    for span in Levenshtein.opcodes(said, heard):
        left, right = said[span.src_start : span.src_end], heard[span.dest_start : span.dest_end]
        yield from zip(left or [""] * len(right), right or [""] * len(left), strict=True)
