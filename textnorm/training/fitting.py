"""The loop that trains a ByT5 network. It stops early, and goes on after a kill."""

import hashlib
import json
import math
import random
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch
import transformers

from textnorm.tasks.learned.byt5.coding import END, PAD, Ids
from textnorm.tasks.learned.byt5.engines import padded
from textnorm.tasks.learned.folder import CHECKPOINT, write
from textnorm.tasks.learned.pretrained import has_fast_bf16, pick_device, quiet
from textnorm.training.job import Job

Example = tuple[Ids, Ids]
_SMALL = {"d_model": 128, "d_kv": 32, "num_heads": 4, "d_ff": 384, "num_layers": 3, "num_decoder_layers": 2}
_BATCH_TOKENS = 1536
_RATE, _FINE_RATE = 2.5e-3, 2e-4
_EPOCHS, _LEAST_STEPS = 20, 1000
_SYNTHETIC_EARLY, _SYNTHETIC_LATE = 3.0, 0.6  # synthetic pairs for each real one, in pretraining and after it
_CHECKS, _MOST_STEPS_UNSAVED, _PATIENCE = 10, 1000, 5
_IGNORED = -100


class Data(NamedTuple):
    synthetic: Sequence[Example]
    train: Sequence[Example]
    dev: Sequence[Example]


def new_network(tokens: int) -> Any:
    """The ByT5 architecture, at about a million parameters."""
    config = transformers.T5Config(
        vocab_size=tokens, feed_forward_proj="gated-gelu", dense_act_fn="gelu_pytorch_tanh", dropout_rate=0.0,
        decoder_start_token_id=PAD, **_SMALL,
    )  # fmt: skip
    model = transformers.T5ForConditionalGeneration(config)
    # Heads that start out looking at their neighbours learn to copy many times sooner.
    for stack, buckets in (model.encoder, (1, 2, 17)), (model.decoder, (1, 2)):
        bias = stack.block[0].layer[0].SelfAttention.relative_attention_bias.weight.data
        bias[list(buckets), range(len(buckets))] = 5.0
    return model


def _batches(examples: Sequence[Example], rng: random.Random) -> list[list[Example]]:
    batches: list[list[Example]] = [[]]
    for example in sorted(rng.sample(examples, len(examples)), key=lambda each: (len(each[0]), len(each[1]) // 3)):
        if batches[-1] and (len(batches[-1]) + 1) * (len(example[0]) + len(example[1]) + 2) > _BATCH_TOKENS:
            batches.append([])
        batches[-1].append(example)
    return rng.sample(batches, len(batches))


def _stream(data: Data, job: Job) -> Iterator[list[Example]]:
    """The same batches in the same order on every run, so that one can be resumed by skipping."""
    rng, step = random.Random(job.seed), 0
    while True:
        is_early = step < job.pretrain
        count = min(int(len(data.train) * (_SYNTHETIC_EARLY if is_early else _SYNTHETIC_LATE)), len(data.synthetic))
        mixed = [*data.train, *rng.sample(data.synthetic, count)]
        for batch in _batches(mixed, rng)[: job.pretrain - step if is_early else None]:
            step += 1
            yield batch


def _forward(model: Any, batch: Sequence[Example]) -> tuple[Any, torch.Tensor]:
    """Returns the model's result, and the labels."""
    ids = padded([(*source, END) for source, _ in batch], model.device)
    labels = padded([(*target, END) for _, target in batch], model.device, _IGNORED)
    with torch.autocast("cuda", torch.bfloat16, enabled=model.device.type == "cuda" and has_fast_bf16(model.device)):
        return model(input_ids=ids, attention_mask=ids != PAD, labels=labels, use_cache=False), labels


def _dev_error(model: Any, examples: Sequence[Example]) -> float:
    """Returns the share of wrong outputs. The loss only settles ties, since it rises while outputs still improve."""
    total = 0.0
    with torch.no_grad():
        for batch in _batches(examples, random.Random(0)):
            result, labels = _forward(model.eval(), batch)
            wrong = ((result.logits.argmax(-1) != labels) & (labels != _IGNORED)).any(1)
            total += float(wrong.sum() + result.loss * len(batch) / 1000)
    return total / len(examples)


def fit(job: Job, data: Data, base: Any, tokens: int) -> tuple[Any, int]:
    """Returns the network at its best on dev, and the steps taken. Without `base`, it starts from nothing."""
    torch.manual_seed(job.seed)
    model = (base or new_network(tokens)).to(pick_device())
    rate = _FINE_RATE if base and not job.pretrain else _RATE * _SMALL["d_model"] / model.config.d_model
    steps = job.pretrain + (job.steps or max(_EPOCHS * len(_batches(data.train, random.Random(0))), _LEAST_STEPS))
    optimizer = torch.optim.AdamW(
        model.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=model.device.type != "mps"
    )
    identity = hashlib.sha256(repr((data, steps, job.pretrain, job.base, job.seed)).encode()).hexdigest()
    state, best = _resumed(job.output / CHECKPOINT, identity, model, optimizer)
    if state["step"]:
        job.progress(f"resuming after step {state['step']:,}")
    every = min(max(steps // _CHECKS, 1), _MOST_STEPS_UNSAVED)
    for step, batch in zip(range(1, steps + 1), _stream(data, job), strict=False):
        if step <= state["step"] or state["worse"] >= _PATIENCE:
            continue
        torch.manual_seed(job.seed * steps + step)  # for dropout
        share = min(step / min(200, steps / 10), 1, (steps - step + 1) / max(steps - job.pretrain, steps / 2))
        optimizer.param_groups[0]["lr"] = share * rate
        _forward(model.train(), batch)[0].loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % every == 0 or step == steps:
            error = _dev_error(model, data.dev)
            is_better = error < state["best"] or step <= job.pretrain
            state |= {"step": step, "worse": 0 if is_better else state["worse"] + 1}
            if is_better:
                state["best"], best = error, [each.detach().cpu().clone() for each in model.parameters()]
            _save(job.output / CHECKPOINT, identity, state, model, optimizer, best)
            job.progress(f"step {step:,} of {steps:,}: {error:.1%} wrong, at best {state['best']:.1%}")
    for parameter, value in zip(model.parameters(), best, strict=False):
        parameter.data.copy_(value)
    return model.eval(), int(state["step"])


def _save(
    path: Path, identity: str, state: dict[str, float], model: Any, optimizer: Any, best: list[torch.Tensor]
) -> None:
    tensors = {f"best.{number}": value for number, value in enumerate(best)}
    for number, parameter in enumerate(model.parameters()):
        tensors |= {
            f"{name}.{number}": value.detach().cpu()
            for name, value in {"now": parameter, **optimizer.state[parameter]}.items()
        }
    write(path, safetensors.torch.save(tensors, {"identity": identity, "state": json.dumps(state)}))


def _resumed(path: Path, identity: str, model: Any, optimizer: Any) -> tuple[dict[str, float], list[torch.Tensor]]:
    """A checkpoint that is missing, damaged or of other data or settings means a fresh start."""
    try:
        with safetensors.safe_open(path, "pt") as stored:
            about = stored.metadata()
            # Without a copy the file would stay mapped, and Windows could not replace it.
            tensors = {name: stored.get_tensor(name).clone() for name in stored.keys()}  # noqa: SIM118
    except (OSError, safetensors.SafetensorError):
        about = None
    if not about or about.get("identity") != identity:
        return {"step": 0, "best": math.inf, "worse": 0}, []
    parameters = list(model.parameters())
    for number, parameter in enumerate(parameters):
        parameter.data.copy_(tensors[f"now.{number}"])
        moments = {name: tensors[f"{name}.{number}"].to(parameter.device) for name in ("exp_avg", "exp_avg_sq")}
        optimizer.state[parameter] = moments | {"step": tensors[f"step.{number}"]}
    return json.loads(about["state"]), [
        tensors[name] for n in range(len(parameters)) if (name := f"best.{n}") in tensors
    ]


def checkpoint_files(model: Any) -> dict[str, bytes]:
    """As transformers writes them, so that it can load the folder too. A small network is stored in 16 bits."""
    folder = Path(tempfile.mkdtemp())
    try:
        with quiet():
            (model.half() if model.config.d_model <= _SMALL["d_model"] else model).save_pretrained(folder)
        model.float()
        return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}
    finally:
        shutil.rmtree(folder)
