"""Normalizers that are trained on examples. `textnorm.training` makes them."""
