"""From files, globs and folders to the files to read, their formats, and where each result goes."""

import glob
import os
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from textnorm.core.errors import InputError, SettingError
from textnorm.io.compression import named_compression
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


# os.path answers False inside a folder that may not be read, where Path raises. Opening the file reports that.
_exists, _is_dir = os.path.exists, os.path.isdir
_BINARY = ("parquet", "arrow", "xlsx")
_NOT_WRITTEN = ".xls .xlsm .xlsb .ods .docx .pdf .avro .orc .db .sqlite .h5 .pkl .zip .tar .tgz .7z .rar .lz4 .br .lzma"


def plain_suffix(path: Path) -> str:
    """Returns the suffix before that of any compression, in lower case."""
    return Path(path.stem if named_compression(path) else path.name).suffix.lower()


def format_of(path: Path) -> str | None:
    return next((name for name, suffixes in FORMATS.items() if plain_suffix(path) in suffixes), None)


def markup_of(path: Path) -> str | None:
    return next((name for name, suffixes in MARKUPS.items() if plain_suffix(path) in suffixes), None)


def table_format_of(path: Path) -> str | None:
    """A .json file is a table only where columns are asked for, since so many hold settings."""
    return "json" if plain_suffix(path) == ".json" else format_of(path)


def require_true_name(target: Path, source: Path, *, is_table: bool) -> None:
    """Refuses an output whose name promises a format that would not be written."""
    suffix = plain_suffix(target)
    if suffix == plain_suffix(source):
        return
    if suffix in _NOT_WRITTEN.split() or (suffix in (".xml", ".html") if is_table else format_of(target) in _BINARY):
        known = ", ".join(suffixes[0] for suffixes in FORMATS.values()) if is_table else ".txt"
        raise SettingError(f"{target} would not be a {suffix} file. Give the output a name that ends in {known}.")


def _is_glob(pattern: str) -> bool:
    return any(sign in pattern for sign in "*?[") and not _exists(pattern)


def names_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or (output != "-" and _is_dir(output))


def rejects_path(target: Path) -> Path:
    return target.with_name(target.name + REJECTS_SUFFIX)


def is_folder(output: str, patterns: Sequence[str], *, can_join: bool) -> bool:
    """Whether the output is a folder, with a file for each input."""
    if names_folder(output):
        return True
    if can_join:  # texts are joined into one output, unless that mirrors a folder
        return output != "-" and not Path(output).suffix and any(map(_is_dir, patterns))
    if len(patterns) == 1 and not _is_glob(patterns[0]) and not _is_dir(patterns[0]):
        return False
    if Path(output) == STANDARD_STREAM or table_format_of(Path(output)):
        raise SettingError("a glob, a folder or several tables need an output folder. Name one, as in -o out/.")
    return True


def expand(
    patterns: Sequence[str],
    leave_out: Path | None = None,
    notes: Counter[str] | None = None,
    *,
    documents: bool = False,
) -> list[Path]:
    """A folder gives its files of known formats, at any depth, and the others are counted in `notes`.

    What lies in `leave_out` is not input.
    """
    found: list[Path] = []
    for pattern in patterns:
        path = Path(pattern)
        if not _is_glob(pattern) and not _is_dir(path):
            _require_access(path)
            found.append(path)
            continue
        starts = [path] if _is_dir(path) else sorted(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207
        files = dict.fromkeys(each for start in starts for each in (_files_in(start) if _is_dir(start) else [start]))
        inside = [each for each in files if not each.name.endswith(REJECTS_SUFFIX)]
        if leave_out is not None and not _root(pattern).is_relative_to(_absolute(leave_out)):
            inside = [each for each in inside if not _absolute(each).is_relative_to(_absolute(leave_out))]
        named, count = set(starts), len(inside)
        inside = [each for each in inside if each in named or format_of(each) or (documents and markup_of(each))]
        if notes is not None and count > len(inside):
            notes["files of other formats passed over"] += count - len(inside)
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
    is_known = all(path != STANDARD_STREAM and path.is_file() and not named_compression(path) for path in paths)
    return sum(path.stat().st_size for path in paths) if is_known else None


def _require_access(path: Path) -> None:
    try:
        path.exists()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check the path and its permissions.") from None


def _files_in(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Yields all but hidden files. Links are followed, unless they lead back to a folder that is being read."""
    try:
        if (real := folder.resolve()) in above:
            return
        for path in sorted(folder.iterdir()):
            if path.name.startswith((".", "~$")) or path.name == "_SUCCESS":
                continue
            if path.is_dir():
                yield from _files_in(path, (*above, real))
            elif path.is_file() or path.is_symlink():
                yield path
    except OSError as error:
        raise InputError(f"cannot read the folder {folder}: {error.strerror}. Check its permissions.") from None


def mirrored(sources: Sequence[Path], patterns: Sequence[str], folder: Path) -> list[tuple[Path, Path]]:
    """Each source with its place in the output folder, which keeps the layout below the folders that were named."""
    if STANDARD_STREAM in sources:
        raise SettingError("standard input has no name to take in a folder. Name an output file with -o.")
    roots = [_root(pattern) for pattern in patterns]
    try:
        root = Path(os.path.commonpath(roots))
    except ValueError:
        raise SettingError("the inputs are on different drives, so they share no folder. Run each apart.") from None
    pairs = {folder / _absolute(source).relative_to(root): source for source in sources}
    inputs: dict[str, list[Path]] = {}
    for source in filter(_exists, sources):
        inputs.setdefault(_loose_name(source), []).append(source)
    for target, source in pairs.items():
        if _exists(target) and any(map(target.samefile, inputs.get(_loose_name(target), ()))):
            raise SettingError(f"{target} is an input, and would be overwritten. Choose another output folder.")
        if not source.exists():
            raise InputError(f"cannot read {source}: there is no such file. Check the path.")
    return [(source, target) for target, source in pairs.items()]


def _loose_name(path: Path) -> str:
    """On macOS, names that differ in case or Unicode form may be one file, and resolving leaves them different."""
    return unicodedata.normalize("NFD", str(path.resolve())).casefold()


def _root(pattern: str) -> Path:
    """The folder that a pattern starts from. It does not depend on what the pattern finds today."""
    path = Path(pattern)
    if _is_dir(path):
        return _absolute(path)
    return _absolute(next(parent for parent in path.parents if not _is_glob(str(parent))))


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))
