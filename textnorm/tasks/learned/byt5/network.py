"""A checkpoint on a device, run in batches."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import torch
import transformers

from textnorm.core.errors import InputError, SettingError, unknown
from textnorm.tasks.learned.byt5 import decoding
from textnorm.tasks.learned.byt5.coding import END, PAD, Bytes, Ids

_Result = TypeVar("_Result")
_MOST_CACHED_TOKENS = 2_000_000
_LARGE = 50_000_000  # parameters, below which bf16 gains nothing on a CPU
_TYPES = {"float32": torch.float32, "bfloat16": torch.bfloat16}

if hasattr(os, "register_at_fork"):
    # OpenMP's threads do not survive a fork, and the child would wait for them for ever.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def pick_device(name: str = "auto") -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        return torch.device(next(kind for kind, is_there in available.items() if is_there))
    if not available.get(name.partition(":")[0]):
        raise unknown("device", name, [kind for kind, is_there in available.items() if is_there], "on this machine")
    try:
        return torch.empty(0, device=name).device
    except RuntimeError as error:
        raise SettingError(f"the device {name} cannot be used: {error}. Leave it to be chosen.") from None


def has_fast_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


@contextmanager
def quiet() -> Iterator[None]:
    logging = transformers.utils.logging
    level, has_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if has_bars:
            logging.enable_progress_bar()


def load_checkpoint(name: str) -> Any:
    """From a folder or the hub. The class is ours to choose, and torch reads a .bin file as tensors alone."""
    try:
        with quiet():
            config, _ = transformers.T5Config.get_config_dict(name)
            if config.get("model_type") not in ("t5", "mt5"):
                raise ValueError(f"its type is {config.get('model_type')}, not t5")
            model, report = transformers.T5ForConditionalGeneration.from_pretrained(
                name, weights_only=True, dtype=torch.float32, output_loading_info=True
            )
        if report["missing_keys"]:
            raise ValueError(f"it lacks {min(report['missing_keys'])}")
    except Exception as error:  # the hub, torch and safetensors share no class of error
        cause = (str(error) or type(error).__name__).splitlines()[0].rstrip(".")
        raise InputError(
            f"cannot load the checkpoint {name}: {cause}. Check the name, the files and the network."
        ) from None
    return model


class Network:
    """Safe to share between threads, which take turns."""

    def __init__(
        self,
        model: Any,
        coding: Bytes,
        *,
        device: str = "auto",
        dtype: str = "auto",
        beams: int = 1,
        batch_tokens: int = 0,
    ) -> None:
        if model.config.vocab_size != coding.size:
            raise InputError(
                f"the checkpoint has {model.config.vocab_size:,} tokens, so it is no ByT5. Use one of bytes."
            )
        if dtype not in ("auto", *_TYPES):
            raise unknown("dtype", dtype, ["auto", *_TYPES])
        self.device, self.coding, self._beams = pick_device(device), coding, beams
        pays = has_fast_bf16(self.device) and (self.device.type == "cuda" or model.num_parameters() > _LARGE)
        self.model = model.to(self.device, _TYPES.get(dtype, torch.bfloat16 if pays else torch.float32)).eval()
        self._budget = batch_tokens or (4096 if self.device.type == "cpu" else 65_536)
        self._cache: OrderedDict[Ids, str | None] = OrderedDict()
        self._cached_tokens, self._lock = 0, threading.Lock()

    def generate(self, sources: Sequence[Ids], drafts: Sequence[Ids], growth: int = 2) -> list[str | None]:
        """Each source's output, or None if that is no text, or well over `growth` times as long as the draft."""
        with self._lock:
            known = {source: self._cache[source] for source in sources if source in self._cache}
            for source in known:
                self._cache.move_to_end(source)
            new = [each for each in dict(zip(sources, drafts, strict=True)).items() if each[0] not in known]

            def run(indexes: list[int]) -> list[Ids | None]:
                ids, copies = zip(*(new[index] for index in indexes), strict=True)
                limits = [growth * len(copy) + 32 for copy in copies]
                return (
                    self._beam_search(ids, limits)
                    if self._beams > 1
                    else decoding.greedy(self.model, ids, copies, limits)
                )

            for (source, _), ids in zip(
                new, self._in_batches([len(each) * self._beams for each, _ in new], run), strict=True
            ):
                text = None if ids is None else self.coding.decode(ids)
                known[source] = self._cache[source] = None if text is None or {*"\r\n\0"} & {*text} else text
                self._cached_tokens += len(source) + 16
            while self._cached_tokens > _MOST_CACHED_TOKENS:
                self._cached_tokens -= len(self._cache.popitem(last=False)[0]) + 16
        return [known[source] for source in sources]

    def costs(self, sources: Sequence[Ids], outputs: Sequence[Sequence[str]]) -> list[list[float]]:
        targets = [list(map(self.coding.encode, own)) for own in outputs]
        sizes = [len(own) * max(len(source), *map(len, own)) for source, own in zip(sources, targets, strict=True)]
        with self._lock:
            return self._in_batches(
                sizes, lambda at: decoding.costs(self.model, [sources[n] for n in at], [targets[n] for n in at])
            )

    def _beam_search(self, sources: Sequence[Ids], limits: Sequence[int]) -> list[Ids | None]:
        ids = decoding.padded([(*source, END) for source in sources], self.device)
        with quiet():
            settings = {"num_beams": self._beams, "do_sample": False, "max_new_tokens": max(limits) + 1}
            rows = self.model.generate(input_ids=ids, attention_mask=ids != PAD, **settings)[:, 1:].tolist()
        return [
            tuple(row[: row.index(END)]) if END in row[: limit + 1] else None
            for row, limit in zip(rows, limits, strict=True)
        ]

    def _in_batches(self, sizes: Sequence[int], run: Callable[[list[int]], list[_Result]]) -> list[_Result]:
        """Like sizes go together, the largest first. When memory runs out, the budget is halved for good."""
        order, results = sorted(range(len(sizes)), key=lambda index: -sizes[index]), dict[int, _Result]()
        while (done := len(results)) < len(order):
            size = sizes[order[done]] + 1
            batch = order[done : done + max(self._budget // size, 1)]
            try:
                with torch.inference_mode():
                    results.update(zip(batch, run(batch), strict=True))
            except (RuntimeError, MemoryError) as error:
                if isinstance(error, RuntimeError) and "memory" not in str(error):
                    raise
                if len(batch) == 1:
                    raise InputError(
                        f"one input does not fit in the memory of {self.device}. Use another device."
                    ) from None
                self._budget = len(batch) * size // 2
        return [results[index] for index in range(len(sizes))]
