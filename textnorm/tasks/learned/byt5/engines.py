"""What runs a network: CTranslate2 where it can, and else transformers."""

import ctypes
import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from itertools import chain
from types import SimpleNamespace
from typing import Any, Protocol
from weakref import WeakSet

import numpy as np
import torch
from torch import Tensor

from textnorm.core.errors import MissingExtraError, SettingError, unknown
from textnorm.tasks.learned.byt5.coding import END, PAD, UNKNOWN, Ids
from textnorm.tasks.learned.pretrained import has_fast_bf16, quiet

# An output without its end mark, or None if it had not ended at the limit, and its negative log probability
Hypothesis = tuple[Ids | None, float]
Pending = Callable[[], list[list[Hypothesis]]]
_ENGINES, _TYPES = ("auto", "ctranslate2", "torch"), ("auto", "float32", "bfloat16", "int8")
_LARGE = 50_000_000  # parameters. Below this, bf16 gains nothing on a CPU, and nor do threads within a batch.
_FIRST_NAME = 0x10000  # CTranslate2 takes tokens by name, and each id is named by one character from here on
_LIVING: "WeakSet[Translating]" = WeakSet()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: list(map(Translating.abandon, _LIVING)))


class Runtime(Protocol):
    batch_tokens: int

    def search(self, sources: Sequence[Ids], limit: int, beams: int, count: int) -> Pending:
        """Starts to find the `count` best outputs of each source. Calling the result waits for them."""

    def costs(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> Callable[[], list[float]]:
        """Starts to find the negative log probability of each source's target."""


def padded(rows: Sequence[Sequence[int]], device: torch.device, filler: int = PAD) -> Tensor:
    lengths = np.array([len(row) for row in rows])
    table = np.full((len(rows), max(lengths.max(), 1)), filler, np.int64)
    table[np.arange(table.shape[1]) < lengths[:, None]] = list(chain.from_iterable(rows))
    return torch.from_numpy(table).to(device)


def pick_engine(model: Any, device: torch.device, name: str, dtype: str) -> Runtime:
    for what, value, known in ("engine", name, _ENGINES), ("dtype", dtype, _TYPES):
        if value not in known:
            raise unknown(what, value, known)
    is_required = name == "ctranslate2" or dtype == "int8"
    if name == "torch" and is_required:
        raise SettingError("int8 runs only on CTranslate2. Leave out the option engine or dtype.")
    if is_required and not find_spec("ctranslate2"):
        raise MissingExtraError.of("CTranslate2", "neural")
    if dtype == "auto":
        pays = device.type == "cuda" or (name == "torch" and model.num_parameters() > _LARGE)
        dtype = "bfloat16" if pays and has_fast_bf16(device) else "float32"
    if is_required:
        try:
            return Translating(model, device, dtype)
        except (RuntimeError, ValueError) as error:
            raise SettingError(f"CTranslate2 cannot run this on {device}: {error}. Use engine=torch.") from None
    if name == "auto" and device.type != "mps" and find_spec("ctranslate2"):
        # It has no bf16 on a CPU, and may be built for another version of CUDA than torch is.
        with suppress(RuntimeError, ValueError):
            return Translating(model, device, dtype)
    return Generating(model.to(device, getattr(torch, dtype)).eval())


class Generating:
    def __init__(self, model: Any) -> None:
        self._model, self.batch_tokens = model, 4096 if model.device.type == "cpu" else 65_536

    def _inputs(self, sources: Sequence[Ids]) -> dict[str, Tensor]:
        ids = padded([(*source, END) for source in sources], self._model.device)
        return {"input_ids": ids, "attention_mask": ids != PAD}

    def search(self, sources: Sequence[Ids], limit: int, beams: int, count: int) -> Pending:
        settings = {"num_beams": beams, "num_return_sequences": count, "do_sample": False, "max_new_tokens": limit + 1}
        with torch.inference_mode(), quiet():
            rows = self._model.generate(**self._inputs(sources), **settings)[:, 1:].tolist()
        outputs = [tuple(row[: row.index(END)]) if END in row else None for row in rows]
        costs = self.costs([each for each in sources for _ in range(count)], [each or () for each in outputs])()
        found = list(zip(outputs, costs, strict=True))
        return lambda: [found[start : start + count] for start in range(0, len(found), count)]

    def costs(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> Callable[[], list[float]]:
        wanted = padded([(*target, END) for target in targets], self._model.device)
        with torch.inference_mode():
            given = torch.nn.functional.pad(wanted[:, :-1], (1, 0), value=PAD)
            logits = self._model(**self._inputs(sources), decoder_input_ids=given, use_cache=False).logits
            losses = torch.nn.functional.cross_entropy(logits.float().mT, wanted, ignore_index=PAD, reduction="none")
        return losses.sum(1).tolist


class Translating:
    """Batches run on CTranslate2's own threads, while Python prepares the next ones."""

    def __init__(self, model: Any, device: torch.device, dtype: str) -> None:
        self._names = [chr(_FIRST_NAME + number) for number in range(model.config.vocab_size)]
        self._ids = {name: number for number, name in enumerate(self._names)}
        self._convert = partial(_translator, model, self._names, device, dtype)
        self._process, self._translator = os.getpid(), self._convert()
        _LIVING.add(self)
        self.batch_tokens = 1024 if device.type == "cpu" else 65_536
        self.search([()], 1, 1, 1)()  # a library that is missing shows only now

    def _own(self) -> Any:
        if self._process != os.getpid():
            self._process, self._translator = os.getpid(), self._convert()
        return self._translator

    def abandon(self) -> None:
        """In a forked child, freeing the parent's translator would wait for ever for threads that are not there."""
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._translator))

    def _named(self, rows: Sequence[Ids], *ending: int) -> list[list[str]]:
        return [list(map(self._names.__getitem__, (*row, *ending))) for row in rows]

    def search(self, sources: Sequence[Ids], limit: int, beams: int, count: int) -> Pending:
        started = self._own().translate_batch(
            self._named(sources, END), asynchronous=True, beam_size=beams, num_hypotheses=count, length_penalty=0,
            max_input_length=0, min_decoding_length=0, max_decoding_length=limit + 1, return_scores=True,
        )  # fmt: skip

        def found(result: Any) -> list[Hypothesis]:
            pairs = zip(result.hypotheses, result.scores, strict=True)
            return [(tuple(map(self._ids.__getitem__, own)) if len(own) <= limit else None, -log) for own, log in pairs]

        return lambda: [found(each.result()) for each in started]

    def costs(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> Callable[[], list[float]]:
        started = self._own().score_batch(
            self._named(sources, END), self._named(targets), asynchronous=True, max_input_length=0
        )
        return lambda: [-sum(each.result().log_probs) for each in started]


def _translator(model: Any, names: list[str], device: torch.device, dtype: str) -> Any:
    import ctranslate2
    from ctranslate2.converters.transformers import T5Loader

    tokenizer = SimpleNamespace(
        get_vocab=lambda: {name: number for number, name in enumerate(names)}, convert_ids_to_tokens=names.__getitem__,
        pad_token=names[PAD], eos_token=names[END], unk_token=names[UNKNOWN],
    )  # fmt: skip
    with torch.no_grad():
        spec = T5Loader()(model.cpu(), tokenizer)
        spec.validate()
        spec.optimize()
    threads = torch.get_num_threads()
    batches = threads if device.type == "cpu" and model.num_parameters() < _LARGE else 1
    with tempfile.TemporaryDirectory() as folder:
        spec.save(folder)
        return ctranslate2.Translator(
            folder, device.type, device_index=device.index or 0, compute_type=dtype, inter_threads=batches,
            intra_threads=threads // batches,
        )  # fmt: skip
