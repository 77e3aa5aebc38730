"""Text stages that are not grammars."""

import importlib

from textnorm.tasks.text.step import TextRewriter

# What a grammar may name in `first` and `then`. Each is imported only when it is used.
STEPS = {
    "case": "folding.CaseMapping",
    "email": "addresses.MailAddresses",
    "emoji": "emoji.Emoji",
    "entity": "escapes.Entities",
    "folding": "folding.Folding",
    "lookalike": "repairs.Lookalikes",
    "mojibake": "repairs.Mojibake",
    "repetition": "repetition.Repetition",
    "respelling": "respelling.Respelling",
    "tag": "tags.HtmlTags",
    "terminal": "escapes.TerminalCodes",
    "unicode": "forms.UnicodeForm",
    "url": "addresses.Urls",
}


def step_class(name: str) -> type[TextRewriter]:
    module, _, attribute = STEPS[name].partition(".")
    found: type[TextRewriter] = getattr(importlib.import_module(f"{__name__}.{module}"), attribute)
    return found
