"""A pretrained masked language model, which says how well each of several texts fits a gap."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from textnorm.tasks.learned.pretrained import loading_checkpoint, pick_device

# isort: split
# The import above comes first, since it names the extra if these are missing.
import torch
import transformers

_Ids = tuple[int, ...]
_CONTEXT, _LONGEST = 12, 40  # pieces on each side, and of a text in the gap
_IN_TURN = 3  # pieces that are revealed one at a time. The later ones are scored together.
_BATCH_TOKENS = 1024


class Gap(NamedTuple):
    before: str
    fillers: Sequence[str]
    after: str


class MaskedModel:
    """Safe to share between threads, which take turns."""

    def __init__(self, name: str, device: str) -> None:
        self.device, self._lock = pick_device(device), threading.Lock()
        with loading_checkpoint(name):
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            model, report = transformers.AutoModelForMaskedLM.from_pretrained(
                name, weights_only=True, trust_remote_code=False, dtype=torch.float32, output_loading_info=True
            )
            if report["missing_keys"] or self._tokenizer.mask_token_id is None:
                raise ValueError("it is no masked language model")
        self._model, self._wanted = model.to(self.device).eval(), ([0], [0])
        # Scoring the whole vocabulary at every position would double the time.
        model.get_output_embeddings().register_forward_pre_hook(lambda _, given: (given[0][self._wanted],))

    def _pieces(self, text: str) -> _Ids:
        encodable = text.encode("utf-8", "replace").decode()
        return tuple(self._tokenizer.encode(encodable, add_special_tokens=False, split_special_tokens=True))

    def costs(self, gaps: Sequence[Gap]) -> list[list[tuple[float, int]]]:
        """Returns each filler's negative log probability and its count of pieces (Kauf and Ivanova 2023)."""
        tokenizer, found = self._tokenizer, list[list[list[Any]]]()
        asked: dict[_Ids, list[tuple[list[Any], int, int]]] = defaultdict(list)
        with self._lock:
            for before, fillers, after in gaps:
                left = tokenizer.cls_token_id, *self._pieces(before.rstrip()[-20 * _CONTEXT :])[-_CONTEXT:]
                right = *self._pieces(after[: 20 * _CONTEXT])[:_CONTEXT], tokenizer.sep_token_id
                found.append([])
                for filler in fillers:
                    pieces = self._pieces(" " * before[-1:].isspace() + filler)[:_LONGEST]
                    found[-1].append(total := [0.0, len(pieces)])
                    for index, piece in enumerate(pieces):
                        shown = pieces[: min(index, _IN_TURN)]
                        ids = *left, *shown, *[tokenizer.mask_token_id] * (len(pieces) - len(shown)), *right
                        asked[ids].append((total, len(left) + index, piece))
            inputs = sorted(asked, key=len)
            while inputs:
                count = max(_BATCH_TOKENS // len(inputs[-1]), 1)
                self._score(inputs[-count:], asked)
                del inputs[-count:]
        return [[(cost, size) for cost, size in own] for own in found]

    def _score(self, batch: list[_Ids], asked: dict[_Ids, list[tuple[list[Any], int, int]]]) -> None:
        questions = [(row, *each) for row, ids in enumerate(batch) for each in asked[ids]]
        places = {place: n for n, place in enumerate(dict.fromkeys((row, at) for row, _, at, _ in questions))}
        self._wanted = [row for row, _ in places], [at for _, at in places]
        inputs = self._tokenizer.pad({"input_ids": list(map(list, batch))}, return_tensors="pt").to(self.device)
        with torch.inference_mode():
            logs = self._model(**inputs).logits.log_softmax(-1)
        chosen = logs[[places[row, at] for row, _, at, _ in questions], [each[3] for each in questions]]
        for (_, total, _, _), log in zip(questions, chosen.tolist(), strict=True):
            total[0] -= log


masked_model = lru_cache(maxsize=2)(MaskedModel)
