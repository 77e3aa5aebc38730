"""The formats of documents, and their options."""

from collections.abc import Mapping
from importlib import import_module
from typing import cast

from textnorm.core.errors import SettingError, unknown
from textnorm.documents.reader import Preferences, Reader

NO_MARKUP = "none"
# A reader's module is imported only when it is used.
_READERS = {
    "markdown": "markdown.MarkdownReader",
    "html": "html.HtmlReader",
    "xml": "xml.XmlReader",
    "ssml": "ssml.SsmlReader",
    "srt": "subtitles.SrtReader",
    "vtt": "subtitles.VttReader",
    "wrapped": "wrapped.WrappedReader",
}
OPTIONS = ("keep", "skip-elements", "choice")
_KEPT = ("code", "emoji", "footnotes", "numbers")


def reader_class(markup: str) -> type[Reader]:
    if markup not in _READERS:
        raise unknown("markup", markup, [*_READERS, NO_MARKUP])
    module, name = _READERS[markup].split(".")
    return cast(type[Reader], getattr(import_module(f"{__package__}.{module}"), name))


def preferences(markup: str, strip: bool, options: Mapping[str, str]) -> Preferences:
    keep, skipped = (frozenset(options.get(name, "").replace(",", " ").split()) for name in OPTIONS[:2])
    for name in sorted(keep.difference(_KEPT)):
        raise unknown("value", name, _KEPT, "for the option keep")
    if (choice := options.get("choice", "off")) not in ("off", "on"):
        raise unknown("value", choice, ["off", "on"], "for the option choice")
    if keep and not strip:
        raise SettingError("the option keep is for stripped text. Add --strip-markup, or leave it out.")
    if choice == "on" and strip:
        raise SettingError("the option choice writes markup. Leave it out, or leave out --strip-markup.")
    is_html = markup in ("html", "markdown")
    return Preferences(
        strip, keep, frozenset(map(str.lower, skipped)) if is_html else skipped, choice == "on" and markup == "xml"
    )
