"""Means and deviations that are exact on flat input, and have finite gradients there."""

import torch
from torch import Tensor

from textnorm.core.errors import InputError

TIME, CHANNELS = 1, 2


def checked(x: Tensor, channels: int, length: int | None = None) -> Tensor:
    """In at least float32, which statistics need even under autocast."""
    if x.ndim != 3 or x.shape[CHANNELS] != channels or x.shape[TIME] != (length or max(x.shape[TIME], 1)):
        raise InputError(
            f"the input has shape {tuple(x.shape)}, and the layer takes (batch, {length or 'time'}, {channels}), "
            "with channels last. See transpose(1, 2) and unsqueeze(-1)."
        )
    return x.to(torch.promote_types(x.dtype, torch.float32))


def like(result: Tensor, given: Tensor) -> Tensor:
    return result.to(given.dtype) if given.is_floating_point() else result


def mean(x: Tensor, valid: Tensor, axis: int) -> Tensor:
    """It is taken from the greatest value, so that of equal values it is exactly that value. With none, it is 0."""
    origin = torch.where(valid, x.detach(), -torch.inf).amax(axis, keepdim=True)
    origin = torch.where(origin.isfinite(), origin, 0)
    return origin + torch.where(valid, x - origin, 0).sum(axis, keepdim=True) / valid.sum(axis, keepdim=True).clamp(
        min=1
    )


def median(x: Tensor, valid: Tensor, axis: int) -> Tensor:
    """Of an even count it is halfway between the middle two, where torch's own takes the lower. With none, it is 0."""
    ordered, count = torch.where(valid, x, torch.inf).sort(axis).values, valid.sum(axis, keepdim=True)
    low, high = (torch.where(count > 0, ordered.gather(axis, each.clamp(min=0) // 2), 0) for each in (count - 1, count))
    return low + (high - low) / 2


def deviation(gaps: Tensor, valid: Tensor, axis: int, ddof: int = 0) -> Tensor:
    """Of gaps that are 0 where they are not valid. Dividing by the largest first keeps the squares in range."""
    largest = gaps.detach().abs().amax(axis, keepdim=True)
    squares = divided(gaps, largest).square().sum(axis, keepdim=True)
    count = (valid.sum(axis, keepdim=True) - ddof).clamp(min=1)
    return largest * torch.where(largest > 0, squares / count, 1).sqrt()


def divided(gaps: Tensor, scale: Tensor) -> Tensor:
    """0 where the scale is 0. A fixed epsilon would make the result depend on the units."""
    return torch.where(scale > 0, gaps / torch.where(scale > 0, scale, 1), 0)


def gaps_from(x: Tensor, center: Tensor, valid: Tensor) -> Tensor:
    return torch.where(valid, x - center, 0)
