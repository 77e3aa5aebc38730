"""Shows what a run would do to the first rows of its files, and writes nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import polars as pl

from textnorm.core.summary import Summary
from textnorm.io.lines import display_name
from textnorm.io.paths import expand, names_folder
from textnorm.io.tables.base import Batch, as_text
from textnorm.pipeline.nesting import with_paths
from textnorm.pipeline.step import Step, input_columns
from textnorm.pipeline.table_job import TableJob, first_rows, open_for, steps_for

_ROWS, _FILES, _EXAMPLES, _WIDTH = 1000, 10, 5, 100
_MARKS = {".": "point", ",": "comma"}


def dry_run(job: TableJob, patterns: Sequence[str], output: str) -> Iterator[str]:
    """Yields the lines of the report."""
    sources = expand(patterns, Path(output) if names_folder(output) else None, notes := Counter[str]())
    notes["files beyond the sample"] += len(sources[_FILES:])
    total = Summary(notes=notes)
    for source in sources[:_FILES]:
        steps = steps_for(job.steps, source, job.reading)
        with open_for(steps, source, job.reading) as table:
            runner, sample = job.runner(steps, table), first_rows(table, _ROWS)
            ((result, summary),) = runner(table, iter([sample]), for_spreadsheet=table.format in ("csv", "tsv"))
            marks = {f"decimal mark of {name}": _MARKS[mark] for name, mark in table.decimal_marks.items()}
            columns = {} if table.format == "text" else {"columns": ", ".join(input_columns(steps))}
            yield display_name(source)
            yield from (f"  {name}: {value}" for name, value in (table.detected() | columns | marks).items())
            yield from (f"  {table.unit} {line}" for line in islice(_changes(steps, sample, result), _EXAMPLES))
            for row in sorted(result.bad_rows)[:_EXAMPLES]:
                yield f"  {table.unit} {row.line} is a bad row: {row.cause}"
            bad = Counter({"bad rows": summary.rejected})
            total += Summary(
                summary.rows, summary.changed, 0, summary.edits, 1, notes=summary.notes + table.notes + bad
            )
    yield from f"In the sample: {total}".splitlines()
    yield "Nothing was written."


def _changes(steps: Sequence[Step], sample: Batch, result: Batch) -> Iterator[str]:
    origins: dict[str, str] = {}
    for step in steps:
        origins |= {target: origins.get(source, source) for source, target in step.pairs.items()}
    before = with_paths(sample.frame.lazy(), origins.values()).collect()
    after = with_paths(result.frame.lazy(), origins).collect()
    places, bad = {line: row for row, line in enumerate(result.lines)}, {row.line for row in result.bad_rows}
    for row, line in enumerate(sample.lines):
        if line not in places:
            yield from [] if line in bad else [f"{line} is dropped"]
            continue
        for target, source in origins.items():
            if source in before and (old := _text(before[source], row)) != (new := _text(after[target], places[line])):
                # A long text is shown from shortly before its first change.
                same = next((n for n, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), len(old))
                start = max(same - _WIDTH // 4, 0) if max(len(old), len(new)) > _WIDTH else 0
                yield f"{line}, {target}: {_excerpt(old, start)!r} -> {_excerpt(new, start)!r}"


def _text(column: pl.Series, row: int) -> str:
    return as_text(column[row : row + 1].to_list()[0])


def _excerpt(text: str, start: int) -> str:
    return "…" * bool(start) + text[start : start + _WIDTH] + "…" * (len(text) > start + _WIDTH)
