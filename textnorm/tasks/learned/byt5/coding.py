"""Text as token ids. They are built here, since the tokenizer's sentinels changed between releases of transformers."""

from collections.abc import Sequence

from textnorm.core.errors import MissingExtraError

PAD, END, UNKNOWN = range(3)
_FIRST_BYTE = 3
Ids = tuple[int, ...]


class Bytes:
    size = 384
    sentinels = (383, 382)

    def encode(self, text: str) -> Ids:
        return tuple(byte + _FIRST_BYTE for byte in text.encode("utf-8", "surrogatepass"))

    def decode(self, ids: Sequence[int]) -> str | None:
        """None unless they spell UTF-8."""
        try:
            return bytes(each - _FIRST_BYTE for each in ids).decode()
        except ValueError:
            return None

    def marked(self, before: str, word: str, after: str) -> Ids:
        """The spaces beside a sentinel are dropped."""
        first, second = self.sentinels
        return (*self.encode(before.rstrip()), first, *self.encode(word), second, *self.encode(after.lstrip()))


class Subwords(Bytes):
    """A SentencePiece model that falls back on bytes, and so loses nothing."""

    def __init__(self, model: bytes) -> None:
        try:
            from sentencepiece import SentencePieceProcessor
        except ImportError:
            raise MissingExtraError.of("a subword vocabulary", "neural") from None
        self.model, self._processor = model, SentencePieceProcessor(model_proto=model)
        self.size = len(self._processor) + 2
        self.sentinels = self.size - 1, self.size - 2

    def encode(self, text: str) -> Ids:
        return tuple(self._processor.encode(text.encode("utf-8", "replace").decode()))

    def decode(self, ids: Sequence[int]) -> str | None:
        if not all(UNKNOWN < each < self.size - 2 for each in ids):
            return None
        text: str = self._processor.decode(list(ids))
        return None if "\ufffd" in text else text
