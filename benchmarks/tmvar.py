"""Compares the task variants with tmVar's own notation, on the fields that a mention itself states."""

import re
from collections.abc import Iterator
from pathlib import Path

import textnorm

_CODES = "Ala Arg Asn Asp Cys Gln Glu Gly His Ile Leu Lys Met Phe Pro Ser Thr Trp Tyr Val Ter".split()
_LETTERS = dict(zip(_CODES, "ARNDCQEGHILKMFPSTWYVX", strict=True))
_CHANGES = {"DEL": "deletion", "INS": "insertion", "DUP": "duplication", "INDEL": "delins"}


def _letters(text: str) -> str:
    return re.sub("|".join(_CODES), lambda found: _LETTERS[found[0]], text).replace("_", "")


def agrees(found: textnorm.Variant, notation: str) -> bool:
    """tmVar takes a DNA prefix from the abstract, so that counts only where the mention has one."""
    if notation.startswith("rs"):
        return found.hgvs == notation
    prefix, first, position, last, *more = [*notation.split("|"), ""]
    is_protein = found.prefix == "p" or found.reference in _CODES
    if is_protein != (prefix == "p") or (re.match(r"[cgmn]\.", found.mention) and found.prefix != prefix):
        return False
    if found.position != re.sub(r"(?<![\dIV])\+", "", position):
        return False
    reference, alternate = _letters(found.reference), _letters(found.alternate)
    if first in _CHANGES:
        stated = alternate or reference if first in ("INS", "INDEL") else reference
        return found.change == _CHANGES[first] and (last == stated or not last or not stated)
    is_shift = more[0].startswith("FS")
    stop = more[1] if is_shift else ""
    wanted = "frameshift" if is_shift else "substitution", first, last, stop
    return (found.change, reference, alternate.replace("=", reference), found.stop) == wanted


def verdicts(path: Path, ambiguous: str = "keep") -> Iterator[tuple[str, str, bool]]:
    """Each mention, its notation, and whether it was read whole and right."""
    for line in path.read_text(encoding="utf-8").splitlines():
        _, _, _, mention, _, notation = line.split("\t")
        found = textnorm.variants(mention, ambiguous=ambiguous)
        yield mention, notation, len(found) == 1 and found[0].mention == mention and agrees(found[0], notation)
