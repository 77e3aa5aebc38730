"""Thai mai yamok, the mark that repeats the word before it."""

import re
import warnings
from collections.abc import Callable, Iterator
from functools import cache

from textnorm.core.errors import MissingExtraError
from textnorm.core.stage import TextStream
from textnorm.tasks.text.step import Replacement, TextRewriter

_MARK = "ๆ"
_MARKS = re.compile("ๆ(?:[ \u00a0]{0,2}ๆ)*")
_LETTERS_AT_END = re.compile("([ก-ฮะ-ฺเ-ๅ็-๎]+)[ \u00a0]{0,2}\\Z")
_LAST_PHRASE = re.compile(".* ([^ \u00a0ๆ].*)", re.DOTALL)
_WINDOW = 60  # characters before a mark: several words, and so enough to segment
# The segmenter keeps a compound together, and only an adjective or adverb at its end repeats. Model-written.
_QUALITIES = """
    ดี เล็ก ใหญ่ น้อย มาก ใหม่ เก่า สวย หล่อ สูง ต่ำ ยาว สั้น กว้าง แคบ หนา บาง หนัก เบา ร้อน เย็น หนาว อุ่น เร็ว ช้า ง่าย ยาก
    แพง ถูก รวย จน เก่ง โง่ อ้วน ผอม หนุ่ม สาว แก่ อ่อน แข็ง นุ่ม ลึก ตื้น ใกล้ ไกล ขาว ดำ แดง เขียว เหลือง หวาน เค็ม เปรี้ยว
    เผ็ด ขม สด แห้ง ใส มืด ดัง เงียบ แรง จริง อื่น ใด นัย ต่าง ก่อน หลัง ต้น แรก ทุก หลาย นาน บ่อย เลว ร้าย แปลก เดิม ว่าง เปล่า
    ต่อ ที่ ตลก ซ้ำ ตรง ชัด เต็ม ดิบ สุก หอม เหม็น กรอบ กลม แน่น เข้ม จืด โต ดุ เพราะ สนุก อร่อย สะอาด ย่อย หลัก ท้าย
    เช้า บ่าย ค่ำ ดึก สบาย
""".split()


class _PhraseStream(TextStream):
    """A mark looks back no further than a space that has a letter after it."""

    by_lines = False
    _last = ""

    def _cut(self, text: str) -> int:
        phrase, self._last = _LAST_PHRASE.match(self._last + text), text[-1:] or self._last
        return max(len(text) - len(phrase[1]) if phrase else -1, super()._cut(text))


class Repetition(TextRewriter):
    kind = "repetition"

    def stream(self) -> TextStream:
        return TextStream(self) if self._protected else _PhraseStream(self)

    def _replacements(self, text: str) -> Iterator[Replacement]:
        for marks in _MARKS.finditer(text):
            start, end = marks.span()
            letters = _LETTERS_AT_END.search(text, max(start - _WINDOW, 0), start)
            if letters and (segment := _segmenter()):
                yield letters.end(1), end, f" {_last_word(letters[1], segment)}" * marks[0].count(_MARK), "mai-yamok"


def _last_word(letters: str, segment: Callable[[str], list[str]]) -> str:
    word = segment(letters)[-1]
    for quality in _QUALITIES:
        # What is left must be a word too: the ดี of คดี is no adjective.
        if word.endswith(quality) and (noun := word.removesuffix(quality)) in _words() and len(noun) > 1:
            return quality
    return word


@cache
def _words() -> frozenset[str]:
    from pythainlp.corpus import thai_words

    return frozenset(thai_words())


@cache
def _segmenter() -> Callable[[str], list[str]] | None:
    try:
        from pythainlp.tokenize.newmm import segment
    except ImportError:
        warnings.warn(f"{_MARK} is left as it is: {MissingExtraError.of('repeating words', 'thai')}", stacklevel=2)
        return None
    return segment  # type: ignore[no-any-return]
