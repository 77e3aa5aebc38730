"""Gets a system's output for each item of a corpus."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple, TypeAlias

import polars as pl

from textnorm.core.chain import Chain
from textnorm.core.edits import Analysis
from textnorm.core.errors import InputError, SettingError
from textnorm.core.stage import LinkingStage, TextStage
from textnorm.evaluation.corpus import Corpus
from textnorm.evaluation.readers import google_reading
from textnorm.io.lines import read_lines
from textnorm.io.paths import format_of
from textnorm.pipeline.pipeline import Pipeline
from textnorm.pipeline.step import input_columns

Answer: TypeAlias = str | Sequence[str]  # one output, or several with the best first
System: TypeAlias = TextStage | Pipeline | Callable[[str], Answer] | str | os.PathLike[str] | Sequence[Answer]


class Outputs(NamedTuple):
    """`joined` lists runs of tokens under one edit. The first of a run has the output; all share its verdict."""

    name: str
    texts: list[str]
    rankings: list[Sequence[str]] | None = None
    joined: Sequence[range] = ()


def outputs_of(system: System, corpus: Corpus) -> Outputs:
    sources = [item.source for item in corpus.items]
    if isinstance(system, Pipeline):
        return _of_pipeline(system, corpus, sources)
    if isinstance(system, LinkingStage) and system.takes_mentions:
        return _of_terms(system, corpus)
    if isinstance(system, TextStage):
        named = (str(system.settings[key]) for key in ("lang", "task", "model") if key in system.settings)
        name = " ".join(Path(each).name for each in named) or "system"
        return (
            _by_sentence(name, system.analyze_batch, corpus)
            if corpus.level == "tokens"
            else Outputs(name, system.batch(sources))
        )
    if isinstance(system, str | os.PathLike):
        return _from_answers(Path(system).name, _read_predictions(Path(system), corpus), corpus)
    if callable(system):
        return _from_answers(getattr(system, "__name__", "system"), list(map(system, sources)), corpus)
    return _from_answers("predictions", list(system), corpus)


def _of_terms(terms: LinkingStage, corpus: Corpus) -> Outputs:
    """The answers are ids, or if the vocabulary has none of them as an id, preferred names."""
    answers = {each for item in corpus.items for each in item.references}
    by_id = not answers.isdisjoint(terms.ids)
    found = terms.link((item.source for item in corpus.items), context=(item.context for item in corpus.items))
    return _from_answers("terms", [[match.id if by_id else match.name for match in own] for own in found], corpus)


def lookup_of(train: Corpus) -> Callable[[str], str]:
    """Gives each input its commonest answer in `train`, or of equals the first, and leaves an unseen one as it is."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for item in train.items:
        counts[item.source].update(item.references)
    table = {source: answers.most_common(1)[0][0] for source, answers in counts.items()}

    def lookup(text: str) -> str:
        return table.get(text, text)

    return lookup


def _of_pipeline(pipeline: Pipeline, corpus: Corpus, sources: list[str]) -> Outputs:
    steps = pipeline.steps
    if len(inputs := input_columns(steps)) != 1:
        raise SettingError(f"the pipeline reads {', '.join(inputs)}, and a corpus gives one text. Use one column.")
    stages = [step.stage for step in steps if isinstance(step.stage, TextStage)]
    is_chain = all(later.columns == earlier.into for earlier, later in pairwise(steps))
    if corpus.level == "tokens" and is_chain and len(stages) == len(steps):
        return _by_sentence("pipeline", Chain(stages, {}).analyze_batch, corpus)
    result = pipeline.transform(pl.DataFrame({inputs[0]: sources}))[steps[-1].into[0]]
    return _from_answers("pipeline", result.to_list(), corpus)


def _by_sentence(name: str, analyze: Callable[[Sequence[str]], list[Analysis]], corpus: Corpus) -> Outputs:
    """The system reads each sentence whole. Its output is cut at those spaces between tokens that no edit took."""
    texts, joined = [], []
    split = [[corpus.items[index].source for index in sentence] for sentence in corpus.sentences()]
    for sentence, tokens, analysis in zip(corpus.sentences(), split, analyze(list(map(" ".join, split))), strict=True):
        edited = {position for edit in analysis.edits for position in range(edit.start, edit.end)}
        first, start = sentence.start, 0
        for index, next_start in zip(sentence, accumulate(len(token) + 1 for token in tokens), strict=True):
            if next_start - 1 in edited:
                continue
            is_last = index == sentence[-1]
            end = len(analysis.text) if is_last else analysis.to_output(next_start - 1, next_start)[0]
            texts += [analysis.text[start:end], *[""] * (index - first)]
            joined += [range(first, index + 1)] if index > first else []
            first, start = index + 1, end + 1
    return Outputs(name, texts, joined=joined)


def _from_answers(name: str, answers: list[Answer], corpus: Corpus) -> Outputs:
    if corpus.rows is not None and len(answers) == len(corpus.rows):
        firsts = dict(reversed(list(zip(corpus.rows, answers, strict=True))))
        answers = [firsts[number] for number in range(len(corpus.items))]
    if len(answers) != len(corpus.items):
        raise InputError(
            f"{name} has {len(answers):,} predictions, and {corpus.name} has {len(corpus.items):,} items. "
            "Give one for each, in order."
        )
    if all(isinstance(answer, str) for answer in answers):
        return Outputs(name, list(map(str, answers)))
    rankings = [[answer] if isinstance(answer, str) else answer for answer in answers]
    for number, ranking in enumerate(rankings, 1):
        if not isinstance(ranking, Sequence) or not all(isinstance(each, str) for each in ranking):
            raise InputError(f"{name}, prediction {number}: {ranking!r} is no text and no list of texts. Fix it.")
    return Outputs(name, [ranking[0] if ranking else "" for ranking in rankings], rankings)


def _read_predictions(path: Path, corpus: Corpus) -> list[Answer]:
    """A prediction on each line. Where a line also gives its input, that must be the corpus's."""
    lines = list(enumerate(read_lines(path), 1))
    filled = [(number, line) for number, line in lines if line.strip() and not line.startswith("<eos>")]
    rows: list[tuple[int, str | None, Answer]]
    if format_of(path) == "jsonl" or path.suffix == ".json":
        rows = [(number, *_json_prediction(line, f"{path}, line {number}")) for number, line in filled]
    elif filled and all("\t" in line for _, line in filled) and not any("\t" in item.source for item in corpus.items):
        rows = [(number, *line.split("\t")[-2:]) for number, line in filled]  # type: ignore[misc]
        if corpus.format == "google":
            rows = [(n, source, google_reading(source or "", str(answer))) for n, source, answer in rows]
    else:
        return [line for _, line in _without_breaks(lines, corpus, path)]
    by_row = corpus.rows is not None and len(rows) > len(corpus.items)
    expected = [corpus.items[number] for number in corpus.rows or ()] if by_row else corpus.items
    for (number, source, _), item in zip(rows, expected, strict=False):
        if source is not None and source != item.source:
            raise InputError(
                f"{path}, line {number}: its input is {source[:60]!r}, but {corpus.name}, line {item.line} has "
                f"{item.source[:60]!r}. Give one prediction for each item, in order."
            )
    return [answer for *_, answer in rows]


def _without_breaks(lines: list[tuple[int, str]], corpus: Corpus, path: Path) -> list[tuple[int, str]]:
    """A file may have empty lines just where the corpus has lines that are no items."""
    if len(lines) == len(corpus.items) or len(lines) < corpus.items[-1].line or corpus.rows is not None:
        return lines
    wanted = {item.line for item in corpus.items}
    for number, line in lines:
        if line.strip() and number not in wanted and not line.startswith("<eos>"):
            raise InputError(
                f"{path}, line {number}: {corpus.name} has no item there. It has {len(corpus.items):,} items, and this "
                f"file {len(lines):,} lines. Give one prediction for each, in order."
            )
    return [(number, line) for number, line in lines if number in wanted]


def _json_prediction(line: str, place: str) -> tuple[str | None, Answer]:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: it is not JSON ({error}). Write one prediction on each line.") from None
    if not isinstance(value, dict):
        return None, value
    for key, source_key in ("candidates", "source"), ("normalized", "text"), ("text", "source"):
        if key in value:
            return None if value.get(source_key) is None else str(value[source_key]), value[key]
    raise InputError(f"{place}: it has no key 'text', 'normalized' or 'candidates'. Add one.")
