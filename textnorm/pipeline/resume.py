"""Remembers which outputs in a folder are finished, and from what.

A record is a folder of empty files, whose names hold its content. Polars reads every other kind of file below an
output folder as data.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from textnorm.core.errors import OutputError
from textnorm.core.stage import Stage
from textnorm.core.summary import Summary
from textnorm.io.output import make_folder, remove_folder

FORMAT_VERSION = 2
_FOLDER = ".textnorm"


def fingerprint(stages: Iterable[Stage], *settings: object) -> str:
    """Returns a hash of the settings, the code and grammars of the stages, and textnorm's version."""
    from importlib.metadata import version  # slow to import

    parts = version("textnorm"), [stage.fingerprint() for stage in stages], settings
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def identity(source: Path) -> list[Any]:
    """A write changes ctime even if the size and the modification time are put back."""
    status = source.stat()
    return [str(source.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def finished(source: Path, target: Path, pipeline: str | None) -> Summary | None:
    """The summary of an earlier run, if its output is still the right one."""
    if pipeline is None:
        return None
    try:
        path, expected = _record_path(target), _record(identity(source), target, pipeline)
        if path.is_file():
            record = json.loads(path.read_bytes())
            counts, is_same = record.pop("summary"), record == expected | {"format": 1}
        else:
            counts, is_same = _read_counts(path), (path / _seal(expected)).exists()
        counters = {name: Counter(counts.get(name, ())) for name in ("edits", "notes")}
        return Summary(**counts | counters | {"skipped": 1}) if is_same else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None  # with no readable record, the file is done again


def remember(source_identity: list[Any], target: Path, pipeline: str | None, summary: Summary) -> None:
    path = _record_path(target)
    names = []
    for field, value in vars(summary).items():
        pairs = value.items() if isinstance(value, Counter) else [("", value)]
        names += [f"{field},{quote(key, safe='')},{count}" for key, count in pairs if count]
    try:
        remove_folder(path) if path.is_dir() else path.unlink(missing_ok=True)
        make_folder(path)
        # The seal comes last, so a record that has it is whole.
        for name in (*names, _seal(_record(source_identity, target, pipeline))):
            (path / name).touch()
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror}. Check its permissions and the free space.") from None


def _read_counts(path: Path) -> dict[str, Any]:
    counts: dict[str, Any] = {}
    for entry in path.glob("*,*,*"):
        field, key, count = entry.name.split(",")
        counts[field] = counts.get(field, {}) | {unquote(key): int(count)} if key else int(count)
    return counts


def _seal(record: dict[str, Any]) -> str:
    return f"v{FORMAT_VERSION}-{hashlib.sha256(json.dumps(record).encode()).hexdigest()[:32]}"


def _record(source_identity: list[Any], target: Path, pipeline: str | None) -> dict[str, Any]:
    status = target.stat()
    return {"input": source_identity, "pipeline": pipeline, "output": [status.st_size, status.st_mtime_ns]}


def _record_path(target: Path) -> Path:
    return target.parent / _FOLDER / f"{target.name}.done"
