"""Remembers which outputs in a folder are finished, and from what."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from textnorm.core.stage import Stage
from textnorm.core.summary import Summary
from textnorm.io.output import make_folder, open_output

FORMAT_VERSION = 1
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
    try:
        record = json.loads(_record_path(target).read_bytes())
        summary = record.pop("summary")
        if pipeline is not None and record == _record(identity(source), target, pipeline):
            return Summary(**summary | {"edits": Counter(summary["edits"]), "skipped": 1})
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        pass  # with no readable record, the file is done again
    return None


def remember(source_identity: list[Any], target: Path, pipeline: str | None, summary: Summary) -> None:
    make_folder(_record_path(target).parent)
    with open_output(_record_path(target)) as stream:
        stream.write(json.dumps(_record(source_identity, target, pipeline) | {"summary": vars(summary)}).encode())


def _record(source_identity: list[Any], target: Path, pipeline: str | None) -> dict[str, Any]:
    status = target.stat()
    return {
        "format": FORMAT_VERSION,
        "input": source_identity,
        "pipeline": pipeline,
        "output": [status.st_size, status.st_mtime_ns],
    }


def _record_path(target: Path) -> Path:
    return target.parent / _FOLDER / f"{target.name}.done"
