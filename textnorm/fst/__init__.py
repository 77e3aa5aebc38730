"""Compiled grammars: their table format, the decoder that runs them, and (in `build`) their compiler."""

from importlib.util import find_spec

if find_spec("textnorm.fst._decoder") is None:
    raise ImportError(
        "textnorm was imported from its source folder, where the decoder is not built. "
        "Start Python in another folder, or run pip install -e . there."
    )
