"""One small classifier of windows, behind each of four normalizations."""

from collections.abc import Callable

import torch
from sklearn.metrics import f1_score
from torch import Tensor, nn

from textnorm.numeric.layers import DAIN, BiN, RevIN, parameter_groups

SEEDS, _EPOCHS, _RATE, _BATCH = 5, 15, 1e-3, 128
Windows = tuple[Tensor, Tensor]
Layer = Callable[[int, int], nn.Module]


class _Forward(RevIN):
    """A classifier has nothing to invert."""

    def forward(self, x: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(x)[0]


# Each takes the count of channels and the length of a window. The z-score is applied to the data beforehand.
LAYERS: dict[str, Layer] = {
    "z-score": nn.Identity,
    "RevIN": lambda channels, length: _Forward(channels),
    "DAIN": lambda channels, length: DAIN(channels),
    "BiN": BiN,
}


def score(layer: Layer, parts: list[Windows], seed: int) -> float:
    """Returns macro F1 on test, at the epoch that was best on validation."""
    torch.manual_seed(seed)
    inputs, labels = parts[0]
    _, length, channels = inputs.shape
    classifier = nn.Sequential(
        nn.Flatten(), nn.Linear(length * channels, 64), nn.ReLU(), nn.Dropout(), nn.Linear(64, int(labels.max()) + 1)
    )
    model = nn.Sequential(layer(channels, length), classifier)
    optimizer, scores = torch.optim.Adam(parameter_groups(model, _RATE)), []
    for _ in range(_EPOCHS):
        for batch in torch.split(torch.randperm(len(inputs)), _BATCH):
            optimizer.zero_grad()
            nn.functional.cross_entropy(model.train()(inputs[batch]), labels[batch]).backward()  # type: ignore[no-untyped-call]
            optimizer.step()
        with torch.no_grad():
            scores.append([100 * f1_score(y, model.eval()(x).argmax(1), average="macro") for x, y in parts[1:]])
    return float(max(scores, key=lambda pair: pair[0])[1])


def guessing(labels: Tensor) -> float:
    guesses = torch.randint(int(labels.max()) + 1, labels.shape, generator=torch.Generator().manual_seed(0))
    return float(100 * f1_score(labels, guesses, average="macro"))
