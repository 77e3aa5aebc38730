"""Normalizers that are trained on examples. `textnorm.training` makes them."""

from textnorm.tasks.learned._ngrams import NGrams as NGrams
