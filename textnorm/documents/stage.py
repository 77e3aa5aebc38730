"""A stage that takes whole documents."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from textnorm.core.edits import Analysis
from textnorm.core.stage import ConfiguredStage, TextStage, TextStream, checked_batch, checked_text, source_hash
from textnorm.documents import formats
from textnorm.documents.reader import Reader
from textnorm.documents.reading import Load, PassageNormalizer
from textnorm.documents.rendering import Renderer


class DocumentStage(ConfiguredStage):
    """Runs `stage` on the running text. `options` are those of the markup."""

    def __init__(self, stage: TextStage, markup: str, strip: bool, options: Mapping[str, str], load: Load) -> None:
        settings: dict[str, Any] = stage.settings | {"markup": markup} | ({"strip_markup": True} if strip else {})
        super().__init__(settings | ({"options": {**settings.get("options", {}), **options}} if options else {}))
        self._reader, self._preferences = formats.reader_class(markup), formats.preferences(markup, strip, options)
        self._stage, self._normalize = stage, PassageNormalizer(stage, load, drops_signs=markup == "markdown")
        self.markup = markup
        self.legacy_encoding, self.number_words = stage.legacy_encoding, stage.number_words

    @property
    def gpus(self) -> float:  # type: ignore[override]
        return self._stage.gpus

    def fingerprint(self) -> str:
        return super().fingerprint() + source_hash(self._reader) + self._stage.fingerprint()

    def __call__(self, text: str) -> str:
        reader = self._reader(self._preferences)
        return Renderer(self._normalize, reader).text(reader.read(checked_text(text), True))

    def analyze(self, text: str) -> Analysis:
        reader = self._reader(self._preferences)
        return Renderer(self._normalize, reader).analysis(reader.read(checked_text(text), True))

    def batch(self, texts: Iterable[str], *, threads: int = 1) -> list[str]:
        return list(map(self, checked_batch(texts, threads)))

    def is_full_stop(self, text: str, dot: int) -> bool:
        return self._stage.is_full_stop(text, dot)

    def stream(self) -> TextStream:
        if self.markup != "markdown":
            return self.bulk_stream()
        from textnorm.documents.markdown_stream import MarkdownStream

        return MarkdownStream(self, self._normalize, self._preferences)

    def bulk_stream(self) -> "PassageStream":
        """Returns a stream that counts its edits, and spends no time on giving its text early."""
        return PassageStream(self, self._normalize, self._reader(self._preferences))


class PassageStream(TextStream):
    """Gives each part of a document once its reader is done with it."""

    by_lines = False

    def __init__(self, stage: TextStage, normalize: PassageNormalizer, reader: Reader) -> None:
        super().__init__(stage)
        self._normalize, self._reader, self._renderer = normalize, reader, Renderer(normalize, reader)
        self.counts: Counter[str] = self._renderer.counts

    def feed(self, text: str) -> str:
        return self._renderer.text(self._reader.read(checked_text(text), False))

    def flush(self) -> str:
        text = self._renderer.text(self._reader.read("", True))
        self._reader = type(self._reader)(self._reader.preferences)
        self._renderer = Renderer(self._normalize, self._reader)
        return text
