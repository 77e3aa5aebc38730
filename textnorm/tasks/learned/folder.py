"""A trained model's folder. docs/formats.md describes it."""

import hashlib
import io
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import tomli_w

from textnorm.core.errors import InputError, SettingError, TextnormError
from textnorm.io.output import make_folder, open_output
from textnorm.tasks.learned._ngrams import NGrams

FORMAT_VERSION = 2
FILE_NAME = "model.toml"
CARD_NAME = "README.md"
GOOD_WORDS = "good-words"
CHECKPOINT = "checkpoint.safetensors"


@dataclass(frozen=True)
class Folder:
    path: Path
    about: Mapping[str, Any]

    @classmethod
    def open(cls, path: Path) -> "Folder":
        """Checks the format, and every file against its checksum."""
        try:
            about = tomllib.loads((path / FILE_NAME).read_text(encoding="utf-8-sig"))
            if about["format"] not in range(1, FORMAT_VERSION + 1):
                raise InputError(
                    f"{path} has model format {about['format']!r}, and this release reads up to {FORMAT_VERSION}. "
                    "Upgrade textnorm."
                )
            for name, digest in about["files"].items():
                if not (path / name).resolve().is_relative_to(path.resolve()) or _digest(path / name) != digest:
                    raise ValueError(f"{name} is not as it was saved")
        except (OSError, ValueError, LookupError, AttributeError) as error:
            raise damaged(path, error) from None
        return cls(path, about)

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except TextnormError:
            raise
        except (OSError, ValueError, LookupError, TypeError, OverflowError, pl.exceptions.PolarsError) as error:
            raise damaged(self.path, error) from None

    def table(self, name: str) -> pl.DataFrame:
        return pl.read_parquet((self.path / f"{name}.parquet").read_bytes())

    def ngrams(self, name: str, order: int) -> NGrams:
        model, table = NGrams(order), self.table(name)
        model.restore(*(table[column].to_numpy().astype(np.uint32) for column in ("symbol", "count", "children")))
        model.finish()
        return model


def ngram_table(model: NGrams) -> pl.DataFrame:
    return pl.DataFrame(dict(zip(("symbol", "count", "children"), model.counts(), strict=True)))


def damaged(path: Path, cause: Exception) -> InputError:
    return InputError(f"the model {path} is damaged or incomplete ({cause}). Copy the whole folder, or train again.")


def task_of(path: Path) -> str | None:
    return declared(path, "task")


def declared(path: Path, key: str) -> str | None:
    """None unless the folder holds a model that says so."""
    try:
        return str(tomllib.loads((path / FILE_NAME).read_text(encoding="utf-8-sig"))[key])
    except (OSError, ValueError, LookupError):
        return None


def model_files(path: Path) -> list[str]:
    """The names of the files that make up a model of ours, or a checkpoint."""
    if (path / FILE_NAME).is_file():
        return [*Folder.open(path).about["files"], *([CARD_NAME] if (path / CARD_NAME).is_file() else []), FILE_NAME]
    return sorted(
        each.name for each in path.iterdir() if each.name == "config.json" or ("model" in each.name and each.is_file())
    )


def require_free(path: Path) -> None:
    is_ours = any((path / name).exists() for name in (FILE_NAME, CHECKPOINT))
    at_risk = (each for pattern in (CARD_NAME, "*.parquet", "byt5") for each in path.glob(pattern))
    if path.is_file() or (not is_ours and any(at_risk)):
        raise SettingError(f"{path} holds something that is not a model, which could be lost. Name a new folder.")


def save(path: Path, about: Mapping[str, Any], files: Mapping[str, pl.DataFrame | bytes]) -> None:
    """A frame is stored as Parquet. The TOML is written last."""
    digests = {}
    for name, content in files.items():
        if isinstance(content, pl.DataFrame):
            content.write_parquet(buffer := io.BytesIO(), compression_level=12, statistics=False)
            name, content = f"{name}.parquet", buffer.getvalue()
        write(path / name, content)
        digests[name] = hashlib.sha256(content).hexdigest()
    write(path / FILE_NAME, tomli_w.dumps({"format": FORMAT_VERSION, **about, "files": digests}).encode())


def write(path: Path, content: bytes) -> None:
    make_folder(path.parent)
    with open_output(path) as stream:
        stream.write(content)


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
