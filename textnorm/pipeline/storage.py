"""Pipelines as TOML, with their fitted statistics beside them. docs/formats.md describes the format."""

import hashlib
import inspect
import io
import os
import re
import shutil
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl
import tomli_w

from textnorm.core.errors import InputError, SettingError, TextnormError, unknown
from textnorm.core.stage import FittedStage
from textnorm.io.compression import named_compression
from textnorm.io.lines import read_blocks
from textnorm.numeric.base import Fitting
from textnorm.pipeline import registry
from textnorm.pipeline.by_language import ByLanguage
from textnorm.pipeline.function import Function
from textnorm.pipeline.step import Step
from textnorm.tasks.learned.folder import model_files, write

FORMAT_VERSION = 2
FILE_NAME = "pipeline.toml"
_STEP_KEYS = ("stage", "columns", "into", "statistics", "fitted_decimal")
_PATH_KEYS = ("lexicon", "grammar", "vocabulary")  # relative to the TOML file
_STORED_NAME = re.compile(r"(statistics|grammar|vocabulary|model)-([0-9a-f]{16})(\.\w+)*")


def describe(steps: Sequence[Step]) -> dict[str, Any]:
    tables = []
    for step in steps:
        into = {} if step.into == step.columns else {"into": list(step.into)}
        tables.append(
            {"stage": registry.name_of(step.stage), "columns": list(step.columns), **into, **step.stage.settings}
        )
    return {"format": FORMAT_VERSION, "step": tables}


def serialize(steps: Sequence[Step]) -> dict[str, bytes]:
    """The files of a saved pipeline by name, the TOML last. The others are named by their content."""
    files: dict[str, bytes] = {}

    def stored(kind: str, suffix: str, content: bytes) -> str:
        name = f"{kind}-{_digest(content)}{suffix}"
        files[name] = content
        return name

    description = describe(steps)
    for step, table in zip(steps, description["step"], strict=True):
        for key in table.keys() & {"grammar", "vocabulary", "model"} if table["stage"] in ("normalize", "link") else ():
            # A bundled model and a hub id stay names, and a vocabulary from a frame stays rows.
            if isinstance(table[key], str) and (path := Path(table[key])).is_absolute():
                table[key] = _copied(key, path, files)
        if isinstance(step.stage, FittedStage) and step.stage.statistics is not None:
            step.stage.statistics.write_parquet(buffer := io.BytesIO())
            table["statistics"] = stored("statistics", ".parquet", buffer.getvalue())
        if isinstance(step.stage, Fitting) and step.stage.decimal_marks:
            table["fitted_decimal"] = step.stage.decimal_marks
    try:
        sections = [
            "[[step]]\n" + re.sub(r"^\[(\[?)", r"[\1step.", tomli_w.dumps(table), flags=re.MULTILINE)
            for table in description["step"]
        ]
        return files | {FILE_NAME: "\n".join([f"format = {FORMAT_VERSION}\n", *sections]).encode()}
    except (TypeError, UnicodeError) as error:
        raise SettingError(f"the pipeline cannot be saved: {error}. A stage's settings must be plain values.") from None


def _copied(kind: str, path: Path, files: dict[str, bytes]) -> str:
    """Adds a file, or a model's folder, to `files`, and gives the name of the copy."""
    try:
        if kind == "model":
            contents = {f"/{name}": (path / name).read_bytes() for name in model_files(path)}
        else:
            contents = {"": path.read_bytes()}
    except OSError as error:
        raise InputError(f"cannot copy {path} into the pipeline: {error.strerror}. Put it back first.") from None
    suffixes = [] if kind == "model" else path.suffixes[-2 if named_compression(path) else -1 :]
    name = f"{kind}-{_digest(*contents.values())}{''.join(suffixes)}"
    files.update((name + inner, content) for inner, content in contents.items())
    return name


def save(steps: Sequence[Step], folder: Path) -> None:
    """The TOML is replaced last, so the folder always holds the old pipeline or the new one, whole."""
    files = serialize(steps)
    for name, content in files.items():
        write(folder / name, content)
    kept = {name.partition("/")[0] for name in files}
    for path in folder.iterdir():
        if _STORED_NAME.fullmatch(path.name) and path.name not in kept:
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _document(path: Path) -> dict[str, Any]:
    text = b"".join(block.checked() for block in read_blocks(path, hint="Save it as UTF-8.")).decode()
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. Fix that line.") from None


def files_of(path: Path) -> list[Path]:
    """Returns the file of a pipeline that has been loaded, and the lexicons and other files that it names."""
    path = path / FILE_NAME if path.is_dir() else path
    tables = _document(path)["step"] if path.is_file() else []
    named = [table.get(key) for table in tables for key in (*_PATH_KEYS, "statistics")]
    return [path, *(path.parent / name for name in named if isinstance(name, str))]


def load(path: Path, allow_code: bool) -> list[Step]:
    path = path / FILE_NAME if os.path.isdir(path) else path  # noqa: PTH112
    document = _document(path)
    if (version := document.get("format", FORMAT_VERSION)) not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"{path} has pipeline format {version!r}, and this release reads up to {FORMAT_VERSION}. Upgrade textnorm."
        )
    _check_keys(document, ("format", "step"), f"in {path}")
    tables = document.get("step")
    if not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise SettingError(f"{path} has no steps. Start each with a line [[step]].")
    steps = []
    for number, table in enumerate(tables, 1):
        try:
            steps.append(_step(table, path.parent, allow_code))
        except TextnormError as error:
            raise type(error)(f"{path}, step {number}: {error}") from None
        except (TypeError, ValueError) as error:
            raise SettingError(f"{path}, step {number}: {error}. Check the step's keys and their types.") from None
    return steps


def _step(table: Mapping[str, Any], folder: Path, allow_code: bool) -> Step:
    name = str(table.get("stage", "normalize"))
    factory = registry.factory("by_language" if name == "normalize" and "lang_column" in table else name)
    parameters = [*inspect.signature(factory).parameters.values()]
    if factory is ByLanguage:
        parameters[1:] = inspect.signature(registry.factory("normalize")).parameters.values()
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        _check_keys(table, [*_STEP_KEYS, *(parameter.name for parameter in parameters)])
    if factory is Function and not allow_code:
        raise SettingError(
            f"it would run the Python function {table.get('function')!r}. "
            "If you trust it, pass --allow-code (allow_code=True)."
        )
    if "columns" not in table:
        raise SettingError('it names no columns. Add a line such as columns = ["text"].')
    settings = {key: value for key, value in table.items() if key not in _STEP_KEYS}
    settings |= {key: folder / settings[key] for key in _PATH_KEYS if isinstance(settings.get(key), str)}
    if isinstance(settings.get("model"), str) and (folder / settings["model"]).exists():
        settings["model"] = folder / settings["model"]
    stage = factory(**settings)
    if "statistics" in table:
        if not isinstance(stage, FittedStage):
            raise SettingError("its stage has nothing to fit. Remove the key 'statistics'.")
        stage = stage.with_statistics(_statistics(folder / table["statistics"]))
    if "fitted_decimal" in table:
        if not isinstance(stage, Fitting):
            raise SettingError("its stage has nothing to fit. Remove the key 'fitted_decimal'.")
        stage = stage.with_decimal_marks(dict(table["fitted_decimal"]))
    return Step(stage, table["columns"], table.get("into"))


def _statistics(path: Path) -> pl.DataFrame:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Copy the whole folder, or fit again.") from None
    if not (named := _STORED_NAME.fullmatch(path.name)) or named[2] != _digest(content):
        raise InputError(f"{path} is damaged or renamed. Copy it again, or fit again.")
    return pl.read_parquet(content)


def _check_keys(keys: Iterable[str], known: Collection[str], place: str = "") -> None:
    for key in keys:
        if key not in known:
            raise unknown("key", key, known, place)


def _digest(*contents: bytes) -> str:
    digest = hashlib.sha256()
    for content in contents:
        digest.update(content)
    return digest.hexdigest()[:16]
