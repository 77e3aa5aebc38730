"""An index, from a vocabulary's file or from a model's folder."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from textnorm.core.errors import SettingError
from textnorm.tasks.learned import folder
from textnorm.tasks.learned.ranker import Ranker
from textnorm.terms.linker import Encoding, Linker
from textnorm.terms.reading import read_vocabulary
from textnorm.terms.vocabulary import Vocabulary


class Index(NamedTuple):
    """A linker, and the names of the networks that it runs."""

    linker: Linker
    encoder: str = ""
    cross_encoder: str = ""
    gpus: float = 0

    @classmethod
    def of(cls, vocabulary: Vocabulary, about: Mapping[str, Any], stored: folder.Folder | None = None) -> "Index":
        names = about.get("encoder") or "", about.get("cross_encoder") or ""
        ranker = Ranker.from_table(stored.table("ranker")) if stored and "ranker.parquet" in about["files"] else None
        if not any(names):
            return cls(Linker(vocabulary, ranker=ranker))
        from textnorm.terms.encoders import load_encoder

        encoder, cross = (
            load_encoder(name, about.get("device", "auto"), reads_pairs=bool(n)) if name else None
            for n, name in enumerate(names)
        )
        encoding = None
        if encoder:
            # Rounded as they are stored, so that a saved index gives the same results.
            vectors = (
                _vectors(stored) if stored else encoder.vectors(vocabulary.names["name"].to_list()).astype(np.float16)
            )
            encoding = Encoding(encoder.vectors, vectors.astype(np.float32))
        gpus = max(each.gpus for each in (encoder, cross) if each)
        return cls(Linker(vocabulary, encoding, cross.scores if cross else None, ranker), *names, gpus)

    def files(self) -> tuple[dict[str, Any], dict[str, pl.DataFrame | bytes]]:
        """The keys for model.toml, and the files beside it."""
        linker, networks = self.linker, {"encoder": self.encoder, "cross_encoder": self.cross_encoder}
        files: dict[str, pl.DataFrame | bytes] = {"names": linker.vocabulary.table()}
        if linker.ranker is not None:
            files["ranker"] = linker.ranker.table()
        if linker.encoding is not None:
            files["vectors"] = pl.DataFrame({"vector": linker.encoding.vectors.astype(np.float16)})
        return {"task": "terms", "method": "terms", **{key: name for key, name in networks.items() if name}}, files


def _vectors(stored: folder.Folder) -> Any:
    return stored.table("vectors")["vector"].to_numpy()


def save(index: Index, path: Path) -> None:
    folder.require_free(path)
    folder.save(path, *index.files())


def opened(model: str | None, vocabulary: str | list[list[str]] | None, options: Mapping[str, str]) -> Index:
    """Stages share it for as long as its file stays the same."""
    if model and options["encoder"]:
        raise SettingError("a saved index has its own encoder, or none. To change it, build the index again.")
    if isinstance(vocabulary, list):
        rows = pl.DataFrame(vocabulary, {"id": pl.String, "name": pl.String}, orient="row")
        return Index.of(Vocabulary(rows), {"encoder": options["encoder"], "device": options["device"]})
    path = Path(model) / folder.FILE_NAME if model else Path(str(vocabulary))
    status = (path.stat().st_ctime_ns, path.stat().st_size) if path.exists() else None
    return _opened(path, bool(model), status, options["encoder"], options["device"], options["encoding"])


@lru_cache(maxsize=2)
def _opened(path: Path, is_model: bool, _: object, encoder: str, device: str, encoding: str) -> Index:
    if not is_model:
        return Index.of(
            Vocabulary(read_vocabulary(path, encoding or None), str(path)), {"encoder": encoder, "device": device}
        )
    stored = folder.Folder.open(path.parent)
    with stored.reading():
        return Index.of(Vocabulary(stored.table("names")), {**stored.about, "device": device}, stored)
