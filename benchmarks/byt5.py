"""Our decoding beside batched `generate`: one checkpoint, float32, greedy, on a GPU if there is one."""

import copy
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
import transformers

import textnorm
from benchmarks.measuring import corpora_parser, describe_machine, timed
from textnorm import catalog
from textnorm.evaluation.readers import read_corpus
from textnorm.tasks.learned.byt5.coding import END, PAD, Bytes
from textnorm.tasks.learned.byt5.engines import padded
from textnorm.tasks.learned.byt5.framings import Words
from textnorm.tasks.learned.byt5.network import Network, load_checkpoint
from textnorm.tasks.learned.pretrained import pick_device, quiet

_BATCHES = (64, 256)
_SMALL = {"d_model": 1472, "d_kv": 64, "num_heads": 6, "d_ff": 3584, "num_layers": 12, "num_decoder_layers": 4}


def in_the_shape_of_byt5_small(model: Any) -> Any:
    """Pads a small network with zeros. It then gives the same outputs, for the work of 300 million parameters."""
    large = transformers.T5ForConditionalGeneration(transformers.T5Config(**model.config.to_dict() | _SMALL)).eval()
    own, shrink = model.state_dict(), (model.config.d_model / _SMALL["d_model"]) ** 0.5
    large.config.scale_decoder_outputs, heads = model.config.scale_decoder_outputs, model.config.num_heads
    for module in large.modules():
        if hasattr(module, "variance_epsilon"):
            module.variance_epsilon *= shrink**2
    for name, tensor in large.state_dict().items():
        given, place = own.get(name), tensor.zero_()
        if given is None:
            continue
        if name.endswith((".q.weight", ".k.weight", ".v.weight", ".o.weight")):
            side = int(name.endswith(".o.weight"))
            given, place = given.unflatten(side, (heads, -1)), place.unflatten(side, (_SMALL["num_heads"], -1))
        is_last = name == "decoder.final_layer_norm.weight" and model.config.scale_decoder_outputs
        place[tuple(map(slice, given.shape))] = given * (shrink if "layer_norm" in name and not is_last else 1)
    return large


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


def by_textnorm(model: Any, words: Sequence[str], dtype: str) -> tuple[float, list[str]]:
    """Lines of twelve words, with an empty cache. Loading is not timed, and every word goes to the network."""
    lines = [" ".join(words[start : start + 12]) for start in range(0, len(words), 12)]
    framing = Words(
        Network(model if model.device.type == "cpu" else copy.deepcopy(model), Bytes(), dtype=dtype),
        0,
        learns_case=False,
    )
    seconds, (found, _) = timed(partial(framing.replacements, lines))
    return seconds, [
        textnorm.Analysis.from_replacements(line, [(a, b, new, "", rule) for a, b, new, rule, _ in own]).text
        for line, own in zip(lines, found, strict=True)
    ]


def compare(name: str, model: Any, words: list[str]) -> None:
    """Each side's best of two runs. For `generate`, those are the two sizes of batch."""
    theirs, expected = min(timed(partial(by_generate, model, words, size)) for size in _BATCHES)
    (ours, lines), (small, _) = (min(by_textnorm(model, words, each) for _ in _BATCHES) for each in ("float32", "int8"))
    if " ".join(lines) != " ".join(expected):
        sys.exit(f"{name}: the outputs differ")
    print(
        f"| {name} | {len(words):,} | {len(words) / ours:,.0f} | {theirs / ours:.1f} | {theirs / small:.1f} |",
        flush=True,
    )


def main() -> None:
    parser = corpora_parser(__doc__)
    parser.add_argument("--checkpoint", default=str(catalog.models()["de-historical"] / "byt5"))
    parser.add_argument("--large", action="store_true", help="pad it to the shape of byt5-small")
    parser.add_argument("--words", type=int, default=20_000, help="the most words of each text")
    given = parser.parse_args()
    model = load_checkpoint(given.checkpoint)
    model = (in_the_shape_of_byt5_small(model) if given.large else model).to(pick_device()).eval()
    print(f"{describe_machine()}, {model.device}, {model.num_parameters():,} parameters")
    print("| text | words | words a second | times `generate` | the same in int8 |")
    for name in ["RIDGES"] if given.large else ["RIDGES", "Anselm"]:
        path = next(given.corpora.glob(f"historical/de-{name.lower()}/*.dev.txt"))
        words = [each.source for each in read_corpus(path, preprocess="bollmann").items if each.source.isalpha()]
        compare(f"{name}, distinct words", model, list(dict.fromkeys(words))[: given.words])
        compare(f"{name}, running text", model, words[: given.words])


if __name__ == "__main__":
    main()
