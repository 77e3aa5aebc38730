"""Greedy decoding that checks a draft in one pass, and goes step by step only from where the draft is wrong.

The rows of a batch then stand at different positions, which the cache of transformers cannot hold. So this runs the
model's own decoder layers on a cache of its own.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor

from textnorm.tasks.learned.byt5.coding import END, PAD, Ids

_LONG_SOURCE = 48  # from here on it pays to draft again after a difference
_DRAFT, _ANCHOR, _LOOK_AROUND = 24, 3, 24
_KEPT_SHARE = 0.7  # finished rows are dropped once fewer than this share is left


def padded(rows: Sequence[Sequence[int]], device: torch.device, filler: int = PAD) -> Tensor:
    lengths = np.array([len(row) for row in rows])
    table = np.full((len(rows), max(lengths.max(), 1)), filler, np.int64)
    table[np.arange(table.shape[1]) < lengths[:, None]] = list(chain.from_iterable(rows))
    return torch.from_numpy(table).to(device)


class DecoderState:
    """A batch of encoded sources, and the keys and values of what has been decoded."""

    def __init__(self, model: Any, sources: Sequence[Ids]) -> None:
        self._model = model
        ids = padded([(*source, END) for source in sources], model.device)
        encoded = model.encoder(input_ids=ids, attention_mask=ids != PAD).last_hidden_state
        self._never = torch.finfo(encoded.dtype).min
        self._source_mask = torch.zeros_like(ids, dtype=encoded.dtype).masked_fill(ids == PAD, self._never)[
            :, None, None
        ]
        self._heads = model.config.num_heads
        crosses = [block.layer[1].EncDecAttention for block in model.decoder.block]
        self._sources = [self._split(side(encoded)).contiguous() for each in crosses for side in (each.k, each.v)]
        self._cache = [each[:, :, :0] for each in self._sources]
        self._bias = encoded[:0]

    def _split(self, states: Tensor) -> Tensor:
        return torch.unflatten(states, -1, (self._heads, -1)).transpose(1, 2)

    def _attend(self, attention: Any, states: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        mixed = torch.nn.functional.scaled_dot_product_attention(
            self._split(attention.q(states)), keys, values, bias, scale=1.0
        )
        result: Tensor = attention.o(mixed.transpose(1, 2).flatten(2))
        return result

    def _make_room(self, length: int) -> None:
        if (missing := length - self._cache[0].shape[2]) > 0:
            self._cache = [torch.nn.functional.pad(each, (0, 0, 0, missing + 4)) for each in self._cache]
            size = length + 4
            bias = self._model.decoder.block[0].layer[0].SelfAttention.compute_bias(size, size)[0]
            future = torch.ones(size, size, dtype=torch.bool, device=bias.device).triu(1)
            self._bias = bias.masked_fill(future, self._never).transpose(0, 1)

    def logits(self, tokens: Tensor, starts: Tensor) -> Tensor:
        """Reads each row's tokens from its own position on, and gives the scores for the token after each."""
        decoder, positions = self._model.decoder, starts[:, None] + torch.arange(tokens.shape[1], device=tokens.device)
        length = int(positions.max()) + 1
        self._make_room(length)
        bias = self._bias[positions, :, :length].transpose(1, 2)
        rows = torch.arange(len(tokens), device=tokens.device)[:, None]
        states = decoder.embed_tokens(tokens)
        for number, block in enumerate(decoder.block):
            own, cross, feed_forward = block.layer
            normed, cached = own.layer_norm(states), self._cache[2 * number : 2 * number + 2]
            for cache, side in zip(cached, (own.SelfAttention.k, own.SelfAttention.v), strict=True):
                cache[rows, :, positions] = side(normed).unflatten(-1, (self._heads, -1))
            keys, values = (each[:, :, :length] for each in cached)
            states = states + self._attend(own.SelfAttention, normed, keys, values, bias)
            keys, values = self._sources[2 * number : 2 * number + 2]
            states = states + self._attend(
                cross.EncDecAttention, cross.layer_norm(states), keys, values, self._source_mask
            )
            states = feed_forward(states)
        states, config = decoder.final_layer_norm(states), self._model.config
        if getattr(config, "scale_decoder_outputs", config.tie_word_embeddings):
            states = states * config.d_model**-0.5
        scores: Tensor = self._model.lm_head(states)
        return scores

    def keep(self, rows: Tensor) -> None:
        """Keeps only these rows. One may be named several times."""
        self._source_mask = self._source_mask[rows]
        self._sources, self._cache = ([each[rows] for each in group] for group in (self._sources, self._cache))


def greedy(model: Any, sources: Sequence[Ids], drafts: Sequence[Ids], limits: Sequence[int]) -> list[Ids | None]:
    """Each output without its end mark, or None where it outruns its limit."""
    decoder, device = DecoderState(model, sources), model.device
    outputs: list[list[int]] = [[PAD] for _ in sources]
    results: list[Ids | None] = [None] * len(sources)
    rows, is_running = list(range(len(sources))), [True] * len(sources)
    proposed: Sequence[Ids] = drafts
    while rows:
        tokens = padded([(outputs[row][-1], *draft) for row, draft in zip(rows, proposed, strict=True)], device)
        starts = torch.tensor([len(outputs[row]) - 1 for row in rows], device=device)
        predicted = decoder.logits(tokens, starts).argmax(-1)
        agreed = ((predicted[:, :-1] == tokens[:, 1:]) & (tokens[:, 1:] != PAD)).cumprod(1).sum(1)
        for row, guesses, count in zip(rows, predicted.tolist(), agreed.tolist(), strict=True):
            if is_running[row]:
                output = outputs[row]
                output += guesses[: count + 1]
                if output[-1] == END and len(output) - 2 <= limits[row]:
                    results[row] = tuple(output[1:-1])
                is_running[row] = output[-1] != END and len(output) - 1 <= limits[row]
        running = [index for index, row in enumerate(rows) if is_running[row]]
        if len(running) < _KEPT_SHARE * len(rows):
            decoder.keep(torch.tensor(running, device=device, dtype=torch.long))
            rows = [rows[index] for index in running]
        proposed = [_redraft(drafts[row], outputs[row]) if len(drafts[row]) > _LONG_SOURCE else () for row in rows]
    return results


def _redraft(source: Ids, output: list[int]) -> Ids:
    """What follows, in the source, the nearest place that ends as the output does."""
    anchor, here = tuple(output[-_ANCHOR:]), len(output) - 1
    ends = range(max(here - _LOOK_AROUND, _ANCHOR), min(here + _LOOK_AROUND, len(source)))
    end = min(
        (end for end in ends if source[end - _ANCHOR : end] == anchor), key=lambda end: abs(end - here), default=0
    )
    return source[end : end + _DRAFT] if end else ()


def costs(model: Any, sources: Sequence[Ids], targets: Sequence[Sequence[Ids]]) -> list[list[float]]:
    """The negative log probability of each of each source's targets."""
    decoder, device = DecoderState(model, sources), model.device
    decoder.keep(torch.tensor([row for row, own in enumerate(targets) for _ in own], device=device))
    wanted = padded([(*target, END) for own in targets for target in own], device)
    logits = decoder.logits(torch.nn.functional.pad(wanted[:, :-1], (1, 0), value=PAD), torch.zeros_like(wanted[:, 0]))
    losses = torch.nn.functional.cross_entropy(
        logits.float().transpose(1, 2), wanted, ignore_index=PAD, reduction="none"
    )
    totals = iter(losses.sum(1).tolist())
    return [[next(totals) for _ in own] for own in targets]
