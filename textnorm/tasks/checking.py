"""Says where text is malformed in its script, and why."""

from functools import lru_cache

from textnorm.core.edits import Edit
from textnorm.core.stage import TextStage
from textnorm.tasks.loading import load_grammar


@lru_cache(maxsize=32)
def _strictest(lang: str) -> TextStage:
    return load_grammar({"lang": lang, "task": "script", "options": {"level": "repair"}})


def faults(text: str, lang: str) -> list[Edit]:
    """Each malformed span, with its repair, and the reason as its `rule`. Text that is merely not in NFC has none."""
    edits = _strictest(lang).analyze(text).edits
    reasons = ("; ".join(name for name in edit.rule.split("+") if name != "NFC") for edit in edits)
    return [edit._replace(rule=reason) for edit, reason in zip(edits, reasons, strict=True) if reason]
