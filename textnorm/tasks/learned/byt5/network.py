"""A checkpoint on a device, run in batches."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch
import transformers

from textnorm.core.errors import InputError
from textnorm.tasks.learned.byt5.coding import Bytes, Ids
from textnorm.tasks.learned.byt5.engines import Hypothesis, pick_engine
from textnorm.tasks.learned.pretrained import loading_checkpoint, pick_device

_Result = TypeVar("_Result")
Outputs = dict[str, float]  # each with its negative log probability, the likeliest first
_MOST_CACHED_TOKENS = 2_000_000
_NO_MEMORY = ("out of memory", "can't allocate memory", "ALLOC_FAILED", "failed to allocate")


def load_checkpoint(name: str, tokens: int = Bytes.size) -> Any:
    """From a folder or the hub. The class is ours to choose, and torch reads a .bin file as tensors alone."""
    with loading_checkpoint(name):
        config, _ = transformers.T5Config.get_config_dict(name)
        if config.get("model_type") not in ("t5", "mt5"):
            raise ValueError(f"its type is {config.get('model_type')}, not t5")
        model, report = transformers.T5ForConditionalGeneration.from_pretrained(
            name, weights_only=True, dtype=torch.float32, output_loading_info=True
        )
        if report["missing_keys"]:
            raise ValueError(f"it lacks {min(report['missing_keys'])}")
    if model.config.vocab_size != tokens:
        raise InputError(f"{name} has {model.config.vocab_size:,} tokens, so it is no ByT5. Use a checkpoint of bytes.")
    return model


class Network:
    """Safe to share between threads, which take turns."""

    def __init__(
        self,
        model: Any,
        coding: Bytes,
        *,
        device: str = "auto",
        engine: str = "auto",
        dtype: str = "auto",
        beams: int = 1,
        batch_tokens: int = 0,
    ) -> None:
        self.device, self.coding, self._beams = pick_device(device), coding, beams
        self._engine = pick_engine(model, self.device, engine, dtype)
        self._budget = batch_tokens or self._engine.batch_tokens
        self._cache: OrderedDict[tuple[Ids, int], Outputs] = OrderedDict()
        self._cached_tokens, self._lock = 0, threading.Lock()

    def generate(self, sources: Sequence[Ids], longest: Sequence[int], count: int = 1) -> list[Outputs]:
        """Returns each source's `count` likeliest outputs, less those that are no text or over `longest` tokens."""
        beams = max(self._beams, count)
        with self._lock:
            known = {source: self._cache[source, count] for source in sources if (source, count) in self._cache}
            for source in known:
                self._cache.move_to_end((source, count))
            new = [each for each in dict(zip(sources, longest, strict=True)).items() if each[0] not in known]

            def start(indexes: list[int]) -> Callable[[], list[list[Hypothesis]]]:
                ids, limits = zip(*(new[index] for index in indexes), strict=True)
                return self._engine.search(ids, max(limits), beams, count)

            found = self._in_batches([len(each) * beams for each, _ in new], start)
            for (source, limit), hypotheses in zip(new, found, strict=True):
                known[source] = self._cache[source, count] = self._texts(hypotheses, limit)
                self._cached_tokens += (len(source) + 16) * count
            while self._cached_tokens > _MOST_CACHED_TOKENS:
                (source, held), _ = self._cache.popitem(last=False)
                self._cached_tokens -= (len(source) + 16) * held
        return [known[source] for source in sources]

    def _texts(self, hypotheses: Sequence[Hypothesis], limit: int) -> Outputs:
        texts = ((self.coding.decode(ids), cost) for ids, cost in hypotheses if ids is not None and len(ids) <= limit)
        return {text: cost for text, cost in texts if text is not None and {*"\r\n\0"}.isdisjoint(text)}

    def costs(self, sources: Sequence[Ids], outputs: Sequence[Sequence[str]]) -> list[list[float]]:
        """Returns the negative log probability of each of each source's outputs."""
        pairs = [(ids, self.coding.encode(each)) for ids, own in zip(sources, outputs, strict=True) for each in own]

        def start(indexes: list[int]) -> Callable[[], list[float]]:
            return self._engine.costs([pairs[n][0] for n in indexes], [pairs[n][1] for n in indexes])

        with self._lock:
            totals = iter(self._in_batches([max(map(len, pair)) for pair in pairs], start))
        return [[next(totals) for _ in own] for own in outputs]

    def _in_batches(
        self, sizes: Sequence[int], start: Callable[[list[int]], Callable[[], list[_Result]]]
    ) -> list[_Result]:
        """Like sizes go together, the largest first. When memory runs out, the budget is halved for good."""
        order, results = sorted(range(len(sizes)), key=lambda index: -sizes[index]), dict[int, _Result]()
        while waiting := [index for index in order if index not in results]:
            started, taken, batch = [], 0, waiting[:1]
            try:
                while taken < len(waiting):
                    batch = waiting[taken : taken + max(self._budget // (sizes[waiting[taken]] + 1), 1)]
                    started.append((batch, start(batch)))
                    taken += len(batch)
                for batch, finish in started:
                    results.update(zip(batch, finish(), strict=True))
            except (RuntimeError, MemoryError) as error:
                if not _is_out_of_memory(error):
                    raise
                if len(batch) == 1:
                    raise InputError(
                        f"one input does not fit in the memory of {self.device}. Use another device."
                    ) from None
                self._budget = len(batch) * (sizes[batch[0]] + 1) // 2
        return [results[index] for index in range(len(sizes))]


def _is_out_of_memory(error: Exception) -> bool:
    """Only torch's GPU allocator has a class for it. An "illegal memory access" is another fault."""
    return isinstance(error, MemoryError | torch.OutOfMemoryError) or any(each in str(error) for each in _NO_MEMORY)
