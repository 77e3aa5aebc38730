"""Malformed copies of well-formed Indic words, made from Unicode's data and nothing of ours."""

import regex
import unicodedata2

_CONSONANT, _SIGN = r"\p{InSC=Consonant}", r"[\p{InSC=Vowel_Dependent}]"
_NASAL = r"[\p{InSC=Bindu}&&\p{M}]"


def do_not_emit(path):
    """Each sequence, and what to write in its place."""
    rows = [line.split("#")[0].split(";") for line in path.read_text("utf-8").splitlines() if line[:1] not in "#"]
    return [["".join(chr(int(code, 16)) for code in cell.split()) for cell in row[:2]] for row in rows]


def malformed(word, virama, discouraged):
    """Each kind of fault that the word allows, with the word so mistyped."""

    def once(pattern, replacement):
        return regex.sub(pattern, replacement, word, count=1, flags=regex.V1)

    sign = next(iter(regex.findall(_SIGN, word)), "")
    parts = next((word.replace(good, bad, 1) for bad, good in discouraged if good in word), word)
    copies = {
        "split vowel": unicodedata2.normalize("NFD", word),
        "halves reversed": once(r"[\u09cb\u09cc\u0b4b\u0b4c\u0bca-\u0bcc\u0d4a-\u0d4c]", _reversed),
        "typed as parts": parts,
        "doubled sign": once(r"(?![\u0d46\u0dd8\u0dd9])" + _SIGN, r"\g<0>\g<0>"),
        "doubled nasal": once(_NASAL, r"\g<0>\g<0>"),
        "doubled virama": once(virama, virama * 2),
        "nasal first": once(f"({_SIGN})({_NASAL})", r"\2\1"),
        "late nukta": once(rf"(\p{{InSC=Nukta}})({_SIGN})", r"\2\1"),
        "leading sign": sign + word,
        "leading virama": virama + word,
        "virama after a nasal": once(_NASAL, r"\g<0>" + virama),
        "needless joiner": once(f"({_CONSONANT})({_SIGN})", "\\1\u200d\\2"),
        "needless non-joiner": once(f"({_SIGN})({_CONSONANT})", "\\1\u200c\\2"),
    }
    return [(kind, copy) for kind, copy in copies.items() if copy != word]


def _reversed(match):
    return unicodedata2.normalize("NFD", match[0])[::-1]
