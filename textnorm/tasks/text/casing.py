"""The pattern of capitals in a word."""

LOWER, TITLE, UPPER, MIXED = PATTERNS = range(4)


def pattern(word: str) -> int:
    if word == word.lower():
        return LOWER
    if word[1:] == word[1:].lower():
        return TITLE
    return UPPER if word == word.upper() else MIXED


def titled(word: str) -> str:
    return word[:1].title() + word[1:]


def cased_like(model: str, word: str) -> str:
    """`word`, which is in lower case, with the capitals of `model`."""
    if pattern(model) == UPPER:
        return word.upper()
    if pattern(model) == MIXED and len(model) == len(word):
        return "".join(new.upper() if old.isupper() else new for old, new in zip(model, word, strict=True))
    return titled(word) if model[:1] != model[:1].lower() else word
