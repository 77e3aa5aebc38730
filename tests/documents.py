"""What the tests of documents and streams share."""

import random

from markdown_it import MarkdownIt

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def markdown_structure(text):
    """All that another parser finds in a document, but for its running text."""

    def flat(tokens):
        for token in tokens:
            if token.type not in ("text", "text_special"):
                content = (
                    token.content if "code" in token.type or token.type in ("fence", "html_inline", "image") else ""
                )
                yield token.type, token.tag, token.info, str(token.attrs), content
                yield from flat(token.children or ())

    return tuple(flat(_PARSER.parse(text)))


def pieces(text, seed):
    rng, start = random.Random(seed), 0
    most = rng.choice([1, 4, 4, 12, 200])
    while start < len(text):
        yield text[start : (start := start + rng.randint(0, most))]


def streamed(stage, text, seed):
    stream = stage.stream()
    return "".join(map(stream.feed, pieces(text, seed))) + stream.flush()


_WORDS = (
    "5|25 km|$7|3%|twenty|five|dollars|percent|su|haue|vn|to|é|😀|word|The|end.|-|,|A|10|m.|&amp;|&nbsp;|&#53;".split(
        "|"
    )
)
_SPACES = [" "] * 14 + ["\n"] * 4 + ["\r\n", "\n\n", "\t", "  "]
_MARKDOWN = (
    r"* ** _ __ ~~ ` [ ] ](u) [a] [^1] ![ \ \* $ $$ \( \) \[ \] < > <b> </b> <br> <sup> </sup> <div> | ! www.a.com/5"
)
_BLOCKS = [
    "\n- ",
    "\n1. ",
    "\n> ",
    "\n# ",
    "\n```\n",
    "\n---\n",
    "\n    ",
    "\n  - ",
    "\n|-|-|\n",
    "\n| a | 5 |\n",
    "\n\n[a]: u\n\n",
]
_HTML = '<b> </b> <p> </p> <br> <td> <tr> <li> <sup> </sup> <code> </code> <del> </del> <!--5--> <a\thref="5"> </a> < &'
_ELEMENTS = [
    "p",
    "hi",
    "n",
    "note",
    "sup",
    "choice",
    "orig",
    "s",
    'say-as interpret-as="digits"',
    'w xml:lang="de"',
    "phoneme",
]
_EMPTY = [
    "<lb/>",
    '<lb break="no"/>',
    "-\n<lb/>",
    "<gap/>",
    "<![CDATA[5 haue]]>",
    "<!-- 5 -->",
    '<sub alias="7">x</sub>',
]


def document(markup, seed):
    """A short document that is dense in numbers and markup."""
    rng = random.Random(seed)

    def text(signs=(), most=30):
        some = rng.sample(signs, min(len(signs), 6))
        return "".join(rng.choices([*_WORDS, *_SPACES, *_SPACES, *some, *some], k=rng.randint(1, most)))

    def content(depth):
        names = rng.choices(_ELEMENTS, k=rng.randint(0, depth))
        inner = (f"<{name}>{content(depth - 1)}</{name.split()[0]}>{text(_EMPTY, 5)}" for name in names)
        return (text(_EMPTY, 5) + "".join(inner)).replace("&nbsp;", "&#160;")

    def cue(number):
        lines = filter(str.strip, text(["<i>", "</i>"]).splitlines())
        return f"{number}\n00:00:01.000 --> 00:00:02.000\n" + "".join(f"{line}\n" for line in lines) + "\n"

    if markup in ("xml", "ssml"):
        return f"<speak>{content(3)}</speak>"
    if markup in ("srt", "vtt"):
        return "WEBVTT\n\n" * (markup == "vtt") + cue(1) + cue(2)
    return text({"markdown": _MARKDOWN.split() + _BLOCKS, "html": _HTML.split(" "), "wrapped": []}[markup], 50)
