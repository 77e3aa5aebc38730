"""What every network from transformers needs: a device, and loading that is quiet and safe."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from textnorm.core.errors import InputError, MissingExtraError, SettingError, unknown

try:
    import torch
    import transformers
except ImportError:
    raise MissingExtraError.of("a neural network", "neural") from None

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


@contextmanager
def loading_checkpoint(name: str) -> Iterator[None]:
    try:
        with quiet():
            yield
    except Exception as error:  # the hub, torch and safetensors share no class of error
        cause = (str(error) or type(error).__name__).splitlines()[0].rstrip(".")
        raise InputError(
            f"cannot load the checkpoint {name}: {cause}. Check the name, the files and the network."
        ) from None
