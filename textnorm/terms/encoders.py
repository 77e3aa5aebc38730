"""Sentence encoders and cross-encoders, through sentence-transformers."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from textnorm.core.errors import InputError, MissingExtraError
from textnorm.terms.trigrams import Array

try:
    import sentence_transformers
except ImportError:
    raise MissingExtraError.of("a sentence encoder", "encoders") from None

from textnorm.tasks.learned.pretrained import pick_device, quiet

_LONGEST = 128  # tokens


class Encoder:
    """Safe to share between threads, which take turns."""

    def __init__(self, name: str, device: str, *, reads_pairs: bool) -> None:
        chosen, self._lock = pick_device(device), threading.Lock()
        self.gpus, self._batch = float(chosen.type == "cuda"), 128 if chosen.type == "cpu" else 1024
        kind = sentence_transformers.CrossEncoder if reads_pairs else sentence_transformers.SentenceTransformer
        try:
            with quiet():
                self._model: Any = kind(name, device=str(chosen), trust_remote_code=False)
        except Exception as error:  # the hub, torch and safetensors share no class of error
            cause = (str(error) or type(error).__name__).splitlines()[0].rstrip(".")
            raise InputError(f"cannot load the encoder {name}: {cause}. Check the name and the network.") from None
        self._model.max_seq_length = min(self._model.max_seq_length or _LONGEST, _LONGEST)

    def vectors(self, texts: Sequence[str]) -> Array:
        with self._lock:
            found = self._model.encode(
                list(texts), batch_size=self._batch, normalize_embeddings=True, show_progress_bar=False
            )
        return np.asarray(found, np.float32)

    def scores(self, pairs: Sequence[tuple[str, str]]) -> Array:
        with self._lock:
            return np.asarray(
                self._model.predict(list(pairs), batch_size=self._batch, show_progress_bar=False), np.float32
            )


load_encoder = lru_cache(maxsize=4)(Encoder)
