"""Feeds a chat answer in small pieces, and prints each sentence as soon as a synthesizer could speak it."""

from collections.abc import Iterator

import textnorm

ANSWER = """## Bread in 3 steps 🍞

1. Mix **500 g** of flour with 1.5 l of water. Dr. Baker's [recipe](https://example.com/42) adds salt.
2. Let it rise until 7:30 am
3. Bake for 25 minutes at 200 °C

| loaf | price |
|------|-------|
| small | $2.50 |
"""


def tokens() -> Iterator[str]:
    """Stands for a language model, which gives a few characters at a time."""
    for start in range(0, len(ANSWER), 4):
        yield ANSWER[start : start + 4]


def main() -> None:
    stage = textnorm.load("en", markup="markdown", strip_markup=True)
    for sentence in stage.sentences(tokens()):
        print(sentence)


if __name__ == "__main__":
    main()
