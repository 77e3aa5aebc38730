"""Removes HTML tags from lines of text.

An HTML parser would take the middle of `a<b and c>d` and of `List<String>` for tags. Here the text is mostly not
HTML, so what is in doubt stays.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from textnorm.core.stage import LINE
from textnorm.tasks.text.step import Replacement, TextRewriter, neighbours

_INLINE = frozenset(
    """
    a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q s samp small span strike strong
    sub sup time tt u var wbr
    """.split()
)
_ELEMENTS = _INLINE | frozenset(
    """
    address area article aside audio base blockquote body br button canvas caption center col colgroup datalist dd
    details dialog div dl dt embed fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header
    hgroup hr html iframe img input label legend li link main map menu meta meter nav noscript object ol optgroup option
    output p param picture pre progress rp rt ruby script section select source style summary svg table tbody td
    template textarea tfoot th thead title tr track ul video
    """.split()
)
# The attributes that need no value
_FLAGS = """
    allowfullscreen alt async autofocus autoplay checked controls crossorigin defer disabled download hidden itemscope
    loop multiple muted noshade novalidate nowrap open playsinline readonly required reversed selected
""".split()
_NAME = r"[A-Za-z][A-Za-z0-9:._-]*+"
_ATTRIBUTE = rf"""
    [A-Za-z_:@][\w:.-]*+ \s*+ = \s*+ (?: "[^"]*+" | '[^']*+' | [^\s"'<>]++ )
    | (?i: {"|".join(_FLAGS)} ) (?![\w-]) | (?:data|aria)-[\w-]++
"""
_MARKUP = re.compile(
    rf"""
    <!-- | <(?i:!doctype\s|\?xml\s) [^<>]*+ >
    | </ (?P<closes>{_NAME}) \s*+ >
    | < (?P<opens>{_NAME}) (?P<attributes> (?: (?:\s++|(?<=["'])) (?:{_ATTRIBUTE}) ){{0,100}}+ ) \s*+ (?P<empty>/)? >
    """,
    re.VERBOSE,
)
_CLOSING = re.compile(rf"</({_NAME})\s*+>")
# What these hold is not text.
_ENDS = {"<!--": re.compile("-->")} | {name: re.compile(rf"(?i)</{name}\s*+>") for name in ("script", "style")}
_EXPONENT = re.compile(r"[-+−]?\d")


class _Tag(NamedTuple):
    start: int
    end: int
    name: str  # with a slash if it closes, and empty for a comment or a declaration


class HtmlTags(TextRewriter):
    kind = "tag"

    def _replacements(self, text: str) -> Iterator[Replacement]:
        for line in LINE.finditer(text) if "<" in text else ():
            for run in _runs(_tags(line[0])):
                yield line.start() + run[0].start, line.start() + run[-1].end, _separator(line[0], run), "html"


def _tags(line: str) -> Iterator[_Tag]:
    closed = {name.lower() for name in _CLOSING.findall(line)}
    opened: set[str] = set()
    ends = dict(_ENDS)
    position = 0
    while found := _MARKUP.search(line, position):
        start, position = found.span()
        name = (found["opens"] or "").lower()
        if end := ends.get(key := name or found[0]):
            if last := end.search(line, position):
                position = last.end()
                yield _Tag(start, position, "")
                continue
            del ends[key]  # no later one has an end either, and looking again would take quadratic time
        if name:
            if name in closed or _stands_alone(found):
                opened.add(name)
                yield _Tag(start, position, name)
        elif name := (found["closes"] or "").lower():
            if name in _ELEMENTS or name in opened:
                yield _Tag(start, position, f"/{name}")
        elif found[0] != "<!--":
            yield _Tag(start, position, "")


def _stands_alone(found: re.Match[str]) -> bool:
    """Returns whether an opening tag is surely one, with no closing tag to show it."""
    name, attributes = found["opens"], found["attributes"]
    if name.lower() not in _ELEMENTS:
        return False
    if attributes or found["empty"]:
        return True
    # The type arguments in List<Object> and Box<U>
    follows_word = found.string[found.start() - 1 : found.start()].isalnum()
    return name.islower() or not follows_word or (name.isupper() and len(name) > 1) or name == "Br"


def _runs(tags: Iterator[_Tag]) -> Iterator[list[_Tag]]:
    run: list[_Tag] = []
    for tag in tags:
        if run and run[-1].end != tag.start:
            yield run
            run = []
        run.append(tag)
    if run:
        yield run


def _separator(line: str, run: list[_Tag]) -> str:
    """Returns what must stand in place of adjacent tags, so that no two words or numbers become one."""
    before, after = neighbours(line, run[0].start, run[-1].end)
    names = {tag.name for tag in run if tag.name}
    if not (before and after):
        return ""
    if any(name.removeprefix("/") not in _INLINE for name in names):
        return " "
    if before.isdigit() and "sup" in names and _EXPONENT.match(line, run[-1].end):
        return "^"
    return " " if before.isdigit() and after.isdigit() else ""
