"""Gene variants with their parts, read off the output of the task variants."""

import re
from functools import lru_cache
from typing import NamedTuple

from textnorm.core.stage import TextStage
from textnorm.tasks.loading import load_grammar

_ACID = r"(?:Ala|Arg|Asn|Asp|Cys|Gln|Glu|Gly|His|Ile|Leu|Lys|Met|Phe|Pro|Ser|Thr|Trp|Tyr|Val|Ter|\*)"
_PLACE = r"(?:IVS|[-*])?\d{1,10}(?:[-+]\d{1,10})?"
_FORMS = [
    rf"(?:(?P<prefix>[cgmn])\.)?(?P<position>{_PLACE}(?:_{_PLACE})?)(?:(?P<reference>[ACGT])>(?P<alternate>[ACGT])|"
    r"(?=del|ins|dup)(?P<lost>del|dup)?(?P<old>[ACGT]+|\d+)?(?:ins(?P<new>[ACGT]+|\d+))?(?<![0-9]ins))",
    rf"(?P<prefix>p)\.(?P<open>\()?(?P<reference>{_ACID})(?P<position>\d+)(?:_(?P<last>{_ACID})(?P<end>\d+))?"
    rf"(?=[A-Zfdi=*])(?P<alternate>{_ACID}|=)?(?P<shift>fs(?:(?:Ter|\*)(?P<stop>\d+|\?)?)?)?(?P<lost>del|dup)?"
    rf"(?P<ins>ins(?P<new>{_ACID}+|\d+)?)?(?(open)\))",
    rf"(?!\*)(?P<reference>[ACGT]+|{_ACID})>(?!\*)(?P<alternate>[ACGT]+|{_ACID})",
    r"(?P<lost>del|dup)(?P<old>[ACGT]{2,}|\d+)|ins(?P<new>[ACGT]{2,}|\d+)",
    r"rs(?P<position>\d+)",
]
_PATTERNS = [re.compile(rf"(?<![\w.*+>])(?:{form})(?![\w>])") for form in _FORMS]


class Variant(NamedTuple):
    """`text[start:end]` is `mention`. A part that the mention does not state is empty.

    `change` is substitution, deletion, insertion, duplication, delins, frameshift or rs. `reference` and `alternate`
    are bases, amino acids, or a count of them. `stop` is the place of a frameshift's new stop codon.
    """

    start: int
    end: int
    mention: str
    hgvs: str
    prefix: str
    change: str
    position: str
    reference: str
    alternate: str
    stop: str


@lru_cache(maxsize=16)
def _stage(prefix: str, ambiguous: str) -> TextStage:
    return load_grammar({"task": "variants", "options": {"prefix": prefix, "ambiguous": ambiguous}})


def variants(text: str, *, prefix: str = "c", ambiguous: str = "keep") -> list[Variant]:
    """The variants in a text, with those that were in HGVS already. The options are those of the task."""
    analysis = _stage(prefix, ambiguous).analyze(text)
    matches = [found for pattern in _PATTERNS for found in pattern.finditer(analysis.text)]
    found, covered = [], 0
    for match in sorted(matches, key=lambda each: (each.start(), -each.end())):
        if match.start() >= covered:
            covered, (start, end) = match.end(), analysis.to_source(*match.span())
            found.append(Variant(start, end, text[start:end], _with_ter(match, match[0]), *_parts(match)))
    return found


def _with_ter(match: re.Match[str], text: str) -> str:
    """HGVS has two signs for a stop codon, and the parts use one."""
    return text.replace("*", "Ter") if match[0].startswith("p.") else text


def _parts(match: re.Match[str]) -> tuple[str, str, str, str, str, str]:
    parts = {name: _with_ter(match, value) for name, value in match.groupdict().items() if value}
    lost, new = parts.get("lost"), parts.get("new") or parts.get("ins")
    if match[0].startswith("rs"):
        change = "rs"
    elif "shift" in parts:
        change = "frameshift"
    elif lost or new:
        change = "duplication" if lost == "dup" else "delins" if lost and new else "deletion" if lost else "insertion"
    else:
        change = "substitution"

    def joined(*names: str) -> str:
        return "_".join(parts[name] for name in names if name in parts)

    return (
        joined("prefix"),
        change,
        joined("position", "end"),
        joined("reference", "last", "old"),
        joined("alternate", "new"),
        joined("stop"),
    )
