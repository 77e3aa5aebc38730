"""Documents beside their parser alone, at two sizes, and the memory that a large XML file takes."""

import json
import tempfile
from collections.abc import Callable
from html.parser import HTMLParser
from pathlib import Path
from time import process_time
from xml.parsers import expat

import pyromark
from markdown_it import MarkdownIt

import textnorm
from benchmarks.measuring import MEGABYTE, TEXTNORM, corpora_parser, describe_machine, run


def _parse_markdown(text: str) -> None:
    list(pyromark.events_with_range(text, options=pyromark.Options.ENABLE_TABLES))


def _parse_xml(text: str) -> None:
    """The events reach Python, where nothing is done with them."""
    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler = lambda name, attributes: None
    parser.EndElementHandler = parser.CharacterDataHandler = lambda text: None
    parser.Parse(text, True)


def _best(call: Callable[[str], object], text: str) -> float:
    def once() -> float:
        started = process_time()
        call(text)
        return process_time() - started

    return min(once() for _ in range(3))


def main() -> None:
    folder = corpora_parser(__doc__).parse_args().corpora / "documents"
    print(describe_machine())
    lines = (folder / "chat.jsonl").read_text(encoding="utf-8").split("\n")
    answers = [json.loads(line)["text"] + "\n\n" for line in lines if line]
    markdown = "".join(each for each in answers if each.count("```") % 2 == 0)
    book = (folder / "tei/A01516.xml").read_text(encoding="utf-8")
    book = book[book.index("<TEI") :]
    documents: dict[str, tuple[str, Callable[[str], object]]] = {
        "markdown": (markdown, _parse_markdown),
        # An answer that holds tags may leave a script open, which would hide the rest.
        "html": (pyromark.html(markdown.replace("<", "&lt;")), lambda text: HTMLParser().feed(text)),
        "xml": (book, _parse_xml),
    }
    for markup, (text, parse) in documents.items():
        stage = textnorm.load("en", markup=markup)
        for copies in 1, 10:
            whole = f"<all>{text * copies}</all>" if markup == "xml" else text * copies
            ours, alone, size = _best(stage, whole), _best(parse, whole), len(whole.encode()) / MEGABYTE
            unchanged = _best(textnorm.load("en", classes=[], markup=markup), whole)
            print(
                f"{markup}, {size:.1f} MB: {size / ours:.1f} MB/s, {ours / alone:.1f} times its parser's time, "
                f"and {unchanged / alone:.1f} times with nothing to edit"
            )
    ours, other = (_best(each, markdown) for each in (textnorm.load("en", markup="markdown"), MarkdownIt().parse))
    print(f"markdown: {ours / other:.1f} times the time that markdown-it-py takes to parse it")
    with tempfile.TemporaryDirectory() as scratch, (path := Path(scratch) / "large.xml").open("wb") as file:
        file.writelines([b"<all>", *[book.encode()] * (200 * MEGABYTE // len(book.encode()) + 1), b"</all>"])
        file.flush()
        done = run([*TEXTNORM, "normalize", "--lang", "en", path])
        print(f"xml, 200 MB, by the command: {done.seconds:.0f} s and {done.peak_megabytes:.0f} MB of memory")


if __name__ == "__main__":
    main()
