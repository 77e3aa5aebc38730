"""Remembers which outputs in a folder are finished, and from what."""

import hashlib
import inspect
import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from textnorm.core.errors import SettingError
from textnorm.core.summary import Summary
from textnorm.fst.stage import tables_of
from textnorm.io.output import make_folder, open_output
from textnorm.pipeline import storage
from textnorm.pipeline.function import Function
from textnorm.pipeline.step import Step

FORMAT_VERSION = 1
_FOLDER = ".textnorm"


def fingerprint(steps: Sequence[Step], *options: object) -> str | None:
    """Covers the settings, statistics, grammars and code behind an output. None if the steps cannot be saved."""
    try:
        files = storage.serialize(steps)
    except SettingError:
        return None
    digest = hashlib.sha256(files[storage.FILE_NAME] + repr((version("textnorm"), options)).encode())
    for step in steps:
        for table in tables_of(step.stage):
            digest.update(table.source_hash.encode())
            continue
        code: Any = step.stage.function if isinstance(step.stage, Function) else type(step.stage)
        with suppress(TypeError, OSError):
            digest.update(Path(inspect.getfile(code)).read_bytes())
    return digest.hexdigest()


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
