"""Stages on the columns of Polars frames: composition, TOML, files and Ray."""
