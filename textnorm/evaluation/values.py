"""The numbers that a text says, to tell an error that misleads a listener from one of wording."""

from collections.abc import Iterator, Mapping

import regex

# The hyphen in twenty-one parts nothing.
_TOKEN = regex.compile(r"\d+|[\p{L}\p{M}]+|(?!(?<=\p{L})-\p{L})\S")
_LONGEST_WORD = 30


def said_digits(text: str, number_words: Mapping[str, str]) -> str:
    """All of a text's numbers, in words or digits, as one string with their points and minus signs.

    They are joined so that the grouping does not count: "nineteen ninety" says the same as 1990.
    """
    said: list[str] = []
    parts: list[int] = []  # of the number under way, each smaller than the one before

    def finish() -> None:
        said.extend([str(sum(parts))] if parts else [])
        parts.clear()

    for token, value in _values(text, number_words):
        if token[0].isdecimal() and len(token[0]) <= 3 and int(token[0][0]):
            finish()
            parts.append(int(token[0]))  # a scale word may follow: 25 mln.
        elif not value.isdecimal():
            finish()
            said.append(value or _written(token))
        elif (number := int(value)) >= 100:
            smaller = [part for part in parts if 0 < part < number]
            if parts and not smaller and not _has_room(parts[-1], number):
                finish()
            parts[len(parts) - len(smaller) :] = [(sum(smaller) or 1) * number]
        else:
            if parts and not _has_room(parts[-1], number):
                finish()
            parts.append(number)
    finish()
    return "".join(said)


def _values(text: str, number_words: Mapping[str, str]) -> Iterator[tuple["regex.Match[str]", str]]:
    tokens = list(_TOKEN.finditer(text.lower()))
    values = [[], *(_pieces(token[0], number_words) for token in tokens), []]
    for index, token in enumerate(tokens, 1):
        if values[index] == ["0?"]:
            yield token, "0" if _is_number(values, index, -1) or _is_number(values, index, 1) else ""
        else:
            yield from ((token, value) for value in values[index] or [""])


def _is_number(values: list[list[str]], index: int, step: int) -> bool:
    """Whether a number word stands within a few doubtful zeros, in one direction."""
    for _ in range(8):
        index += step
        if values[index] != ["0?"]:
            break
    return bool(values[index]) and values[index] != ["0?"]


def _pieces(word: str, number_words: Mapping[str, str]) -> list[str]:
    """The values in a word that is nothing but number words, as German writes them. For any other, none."""
    found = []
    while word:
        longest = (word[:size] for size in range(min(len(word), _LONGEST_WORD), 0, -1))
        piece = next((each for each in longest if each in number_words and (each == word or len(each) > 2)), None)
        if piece is None:
            return []
        found.append(number_words[piece])
        word = word.removeprefix(piece)
    return found if len(found) == 1 or all(map(str.isdecimal, found)) else []


def _has_room(previous: int, number: int) -> bool:
    """Whether `number` fits into the final zeros of the one before: twenty five, but not five twenty or ten five."""
    return number > 0 and previous >= 20 and previous % 10 ** len(str(number)) == 0


def _written(token: "regex.Match[str]") -> str:
    before, after = token.string[token.start() - 1 : token.start()], token.string[token.end() : token.end() + 1]
    if token[0] in ".," and before.isdecimal() and after.isdecimal():
        return "."
    if token[0] in "-−" and after.isdecimal() and not before.isalnum():
        return "-"
    return token[0] if token[0].isdecimal() else ""
