"""Formulas in Markdown, which CommonMark does not know: how to tell them from prices, and what they say."""

import html.entities
import re

# A price is followed by a word, and a formula by its closing sign.
_PRICE = rb"[0-9][0-9,.]*+[a-zA-Z]?[,.;:)*_]*+ (?:[A-Za-z]{2}|[(\xe2])"
_NEXT_LINE = rb"(?>\r\n|\r|\n)(?![ \t]*[\r\n])"
# Each opening sign with its content, and the closing sign. No content holds its own opening, which keeps time linear.
_FORMULAS = [
    (rb"\$\$(?:[^$`\r\n]|%b)*+" % _NEXT_LINE, rb"\$\$"),
    (rb"\\\[(?=[\s\\]|[^\]\r\n]{0,80}?[=^])(?:[^\\`\r\n]|\\[^\[\]\r\n]|\\(?=[\r\n])|%b)*+" % _NEXT_LINE, rb"\\\]"),
    (rb"\\\((?:[^\\`\r\n]|\\[^()\r\n])*+", rb"\\\)"),
    (rb"(?<![0-9])\$(?!\s|%b)[^$`\r\n]++" % _PRICE, rb"(?<![\s\\])\$(?![0-9])"),
]
_ANY = re.compile(rb"(?=[$\\])(?:%b|\\.|\$)" % b"|".join(map(b"".join, _FORMULAS)))
_UNFINISHED = re.compile(rb"(?:%b|\\\[[^\]\r\n]{0,80})\Z" % b"|".join(opening for opening, _ in _FORMULAS))

_SIGNS = {"cdot": "×", "leq": "≤", "geq": "≥", "neq": "≠", "approx": "≈", "infty": "∞", "to": "→", "sqrt": "√"}
_SIGNS |= {"ldots": "…", "dots": "…", "cdots": "…", "circ": "°", "mid": ",", "prod": "∏", "cup": "∪", "sim": "~"}
_SILENT = (
    r"(?:begin|end)\{\w+\*?\}|(?:text|math|bold|big|Big|operator|display|over)[a-z]*|left|right|boxed|q?quad|hline"
)
_GROUP = r"\{((?:[^{}]|\{[^{}]*+\})*+)\}"
_FRACTION = re.compile(rf"\\[dt]?frac\s*{_GROUP}\s*{_GROUP}")
_COMMAND = re.compile(rf"\\(?:(?:{_SILENT})(?![a-zA-Z])|([a-zA-Z]+)|([%$&#])|.)|[&]", re.DOTALL)


def masked(data: bytes) -> bytes:
    """Returns as many bytes, in which formulas stand between dollar signs, and no other dollar sign is left."""

    def mask(found: re.Match[bytes]) -> bytes:
        text = found[0]
        return b"%" if text == b"$" else b"$$%b$$" % text[2:-2] if len(text) > 2 and text[0] != ord("$") else text

    return _ANY.sub(mask, data) if b"$" in data or b"\\" in data else data


def unfinished_formula(data: bytes) -> int:
    """Returns where a formula starts that later text may close, or the size of the data."""
    for found in _ANY.finditer(data) if b"$" in data or b"\\" in data else ():
        if len(found[0]) <= 2 and _UNFINISHED.match(data, found.start()):
            return found.start()
    return len(data)


def plain_formula(tex: str) -> str:
    """Returns simple TeX as it would be typed in plain text. An unknown command gives its name."""

    def fraction(found: re.Match[str]) -> str:
        parts = [each if re.fullmatch(r"[\w.]+", each) else f"({each})" for each in map(str.strip, found.groups())]
        return f" {'/'.join(parts)} "

    def command(found: re.Match[str]) -> str:
        name = found[1] or ""
        return found[2] or f" {_SIGNS.get(name) or _sign(name)} "

    for _ in range(3):
        tex = _FRACTION.sub(fraction, tex)
    tex = _COMMAND.sub(command, tex.replace("{,}", ",").replace("^\\circ", "°").replace("^{\\circ}", "°"))
    tex = re.sub(
        r"(\^|√ ?)\{([^{}]*+)\}",
        lambda each: each[1] + (each[2] if re.fullmatch(r"-?\w+", each[2]) else f"({each[2]})"),
        tex,
    )
    return " ".join(re.sub("[{}_]", " ", tex).split())


def _sign(name: str) -> str:
    """HTML has TeX's names for most signs. The name of a letter is already a word."""
    sign = html.entities.html5.get(f"{name};", name)
    return name if sign.isalpha() else sign
