"""Text stages that are not grammars."""

import importlib

from textnorm.tasks.text.step import TextRewriter

# What a grammar may name in `first` and `then`. Each is imported only when it is used.
STEPS = {
    "case": "folding.CaseMapping",
    "folding": "folding.Folding",
    "lookalike": "repairs.Lookalikes",
    "mojibake": "repairs.Mojibake",
    "repetition": "repetition.Repetition",
    "respelling": "respelling.Respelling",
    "unicode": "forms.UnicodeForm",
}


def step_class(name: str) -> type[TextRewriter]:
    module, _, attribute = STEPS[name].partition(".")
    found: type[TextRewriter] = getattr(importlib.import_module(f"{__name__}.{module}"), attribute)
    return found
