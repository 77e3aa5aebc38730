"""From files, globs and folders to the files to read, their formats, and where each result goes."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path

from textnorm.core.errors import InputError, SettingError
from textnorm.io.lines import STANDARD_STREAM, open_input

REJECTS_SUFFIX = ".rejects.jsonl"
FORMATS = {
    "text": (".txt",),
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "jsonl": (".jsonl", ".ndjson"),
    "parquet": (".parquet", ".pq"),
    "arrow": (".arrow", ".arrows", ".feather", ".ipc"),
    "xlsx": (".xlsx",),
}
MARKUPS = {
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm"),
    "xml": (".xml", ".tei", ".xhtml"),
    "ssml": (".ssml",),
    "srt": (".srt",),
    "vtt": (".vtt",),
    "wrapped": (),
}


def plain_suffix(path: Path) -> str:
    """Returns the suffix before any .gz, in lower case."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def format_of(path: Path) -> str | None:
    return next((name for name, suffixes in FORMATS.items() if plain_suffix(path) in suffixes), None)


def markup_of(path: Path) -> str | None:
    return next((name for name, suffixes in MARKUPS.items() if plain_suffix(path) in suffixes), None)


def _is_glob(pattern: str) -> bool:
    return any(sign in pattern for sign in "*?[") and not Path(pattern).exists()


def names_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or (output != "-" and Path(output).is_dir())


def rejects_path(target: Path) -> Path:
    return target.with_name(target.name + REJECTS_SUFFIX)


def is_folder(output: str, patterns: Sequence[str], *, can_join: bool) -> bool:
    """Whether the output is a folder, with a file for each input."""
    if names_folder(output):
        return True
    if can_join:  # texts are joined into one output, unless that mirrors a folder
        return output != "-" and not Path(output).suffix and any(Path(pattern).is_dir() for pattern in patterns)
    if len(patterns) == 1 and not _is_glob(patterns[0]) and not Path(patterns[0]).is_dir():
        return False
    if Path(output) == STANDARD_STREAM or format_of(Path(output)):
        raise SettingError("a glob, a folder or several tables need an output folder. Name one, as in -o out/.")
    return True


def expand(patterns: Sequence[str], leave_out: Path | None = None, *, documents: bool = False) -> list[Path]:
    """A folder gives its files of known formats, at any depth. What lies in `leave_out` is not input."""
    found: list[Path] = []
    for pattern in patterns:
        path = Path(pattern)
        if not _is_glob(pattern) and not path.is_dir():
            found.append(path)
            continue
        starts = [path] if path.is_dir() else sorted(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207
        inside = [each for start in starts for each in (_data_files(start, documents) if start.is_dir() else [start])]
        inside = [each for each in dict.fromkeys(inside) if not each.name.endswith(REJECTS_SUFFIX)]
        if leave_out is not None and not _root(pattern).is_relative_to(_absolute(leave_out)):
            inside = [each for each in inside if not _absolute(each).is_relative_to(_absolute(leave_out))]
        if not inside:
            known = ", ".join(
                suffixes[0] for suffixes in (FORMATS | (MARKUPS if documents else {})).values() if suffixes
            )
            raise InputError(f"no files found in {pattern}. Check the path; in a folder, names must end in {known}.")
        found += inside
    return found


def total_size(paths: Sequence[Path]) -> int | None:
    """The bytes to read, if known. An unreadable file is reported here, before any output."""
    for path in paths:
        if path != STANDARD_STREAM and not path.is_fifo():
            with open_input(path):
                pass
    is_known = all(path != STANDARD_STREAM and path.is_file() and path.suffix != ".gz" for path in paths)
    return sum(path.stat().st_size for path in paths) if is_known else None


def _data_files(folder: Path, documents: bool) -> list[Path]:
    paths = (
        path
        for path in sorted(folder.rglob("*"))
        if (format_of(path) or (documents and markup_of(path))) and path.is_file()
    )
    return [path for path in paths if not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)]


def mirrored(sources: Sequence[Path], patterns: Sequence[str], folder: Path) -> list[tuple[Path, Path]]:
    """Each source with its place in the output folder, which keeps the layout below the folders that were named."""
    if STANDARD_STREAM in sources:
        raise SettingError("standard input has no name to take in a folder. Name an output file with -o.")
    root = Path(os.path.commonpath([_root(pattern) for pattern in patterns]))
    pairs = {folder / _absolute(source).relative_to(root): source for source in sources}
    inputs = {source.resolve() for source in sources}
    for target, source in pairs.items():
        if target.resolve() in inputs:
            raise SettingError(f"{target} is an input, and would be overwritten. Choose another output folder.")
        if not source.exists():
            raise InputError(f"cannot read {source}: there is no such file. Check the path.")
    return [(source, target) for target, source in pairs.items()]


def _root(pattern: str) -> Path:
    """The folder that a pattern starts from. It does not depend on what the pattern finds today."""
    path = Path(pattern)
    if path.is_dir():
        return _absolute(path)
    return _absolute(next(parent for parent in path.parents if not _is_glob(str(parent))))


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))
