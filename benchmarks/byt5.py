"""Our decoding beside batched `generate`: one checkpoint, float32, greedy, on a GPU if there is one."""

import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from textnorm.tasks.learned.byt5.decoding import padded

import textnorm
from benchmarks.measuring import corpora_parser, describe_machine, timed
from textnorm import catalog
from textnorm.evaluation.readers import read_corpus
from textnorm.tasks.learned.byt5.coding import END, PAD, Bytes
from textnorm.tasks.learned.byt5.framings import Words
from textnorm.tasks.learned.byt5.network import Network, load_checkpoint, pick_device, quiet

_BATCHES = (64, 256, 1024)


def by_generate(model: Any, words: Sequence[str], batch: int) -> list[str]:
    """Sorted by length, as a careful user would have them."""
    coding, results = Bytes(), list(words)
    order = sorted(range(len(words)), key=lambda index: len(words[index].encode()))
    for start in range(0, len(order), batch):
        chosen = order[start : start + batch]
        ids = padded([(*coding.encode(words[index]), END) for index in chosen], model.device)
        with torch.inference_mode(), quiet():
            rows = model.generate(input_ids=ids, attention_mask=ids != PAD, max_new_tokens=2 * ids.shape[1] + 31)
        for index, row in zip(chosen, rows[:, 1:].tolist(), strict=True):
            is_in_time = END in row[: 2 * len(words[index].encode()) + 33]  # our limit on a word that runs away
            results[index] = (is_in_time and coding.decode(row[: row.index(END)])) or words[index]
    return results


def by_textnorm(model: Any, words: Sequence[str]) -> list[str]:
    """Lines of twelve words, with an empty cache."""
    lines = [" ".join(words[start : start + 12]) for start in range(0, len(words), 12)]
    found, _ = Words(Network(model, Bytes(), dtype="float32"), 0, learns_case=False).replacements(lines)
    return [
        textnorm.Analysis.from_replacements(line, [(a, b, new, "", rule) for a, b, new, rule in own]).text
        for line, own in zip(lines, found, strict=True)
    ]


def compare(name: str, model: Any, words: list[str]) -> None:
    """Each side's best of three runs. For `generate`, those are the three sizes of batch."""
    (theirs, expected), batch = min((timed(partial(by_generate, model, words, size)), size) for size in _BATCHES)
    ours, lines = min(timed(partial(by_textnorm, model, words)) for _ in _BATCHES)
    if " ".join(lines) != " ".join(expected):
        sys.exit(f"{name}: the outputs differ")
    copied = sum(map(str.__eq__, words, expected)) / len(words)
    print(
        f"{name}, {len(words):,} words, {copied:.0%} copied: {len(words) / ours:,.0f} words/s, and generate in batches "
        f"of {batch} {len(words) / theirs:,.0f}: {theirs / ours:.1f} times as fast, with the same output"
    )


def main() -> None:
    parser = corpora_parser(__doc__)
    parser.add_argument("--checkpoint", default=str(catalog.models()["de-historical"] / "byt5"))
    arguments = parser.parse_args()
    model = load_checkpoint(arguments.checkpoint).to(pick_device()).eval()
    print(f"{describe_machine()}, {model.device}, {model.num_parameters():,} parameters")
    for folder in "de-ridges", "de-anselm":
        corpus = read_corpus(next(arguments.corpora.glob(f"historical/{folder}/*.dev.txt")), preprocess="bollmann")
        # The references are mostly copied, which is where checking a draft pays.
        sides = {"old": [each.source for each in corpus.items], "modern": [each.references[0] for each in corpus.items]}
        for side, tokens in sides.items():
            words = list(filter(str.isalpha, tokens))
            compare(f"{folder}, {side}, distinct words", model, list(dict.fromkeys(words)))
            compare(f"{folder}, {side}, running text", model, words)


if __name__ == "__main__":
    main()
