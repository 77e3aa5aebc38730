"""The classes of `clean` for web text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textnorm
from tests.test_properties import checked_edits

OPTIONS = {
    "terminal": "remove",
    "tags": "remove",
    "entities": "decode",
    "urls": "replace",
    "emails": "replace",
    "emoji": "remove",
}
CHANGED = {
    "terminal": [
        ("\x1b[1;31merror\x1b[0m: 1\x1b[38;2;0;9;0m2\x1b[m\x1b[K3", "error: 123"),
        ("\x1b]0;title\x07\x1b]8;;https://example.org\x1b\\link\x1b]8;;\x1b\\\x1b(B", "link"),
        ("12\x1b[5C34", "12 34"),
    ],
    "tags": [
        ('<p class="a>b" hidden>un<b>believ</b>able</p>', "unbelievable"),
        ("<tr><td>1</td><td>2</td></tr>one<br/>two<BR>three", "1 2 one two three"),
        ("10<sup>2</sup> and 10<sup>-3</sup> m<sup>2</sup>, 1<sup>st</sup>", "10^2 and 10^-3 m2, 1st"),
        ("<del>20</del><ins>15</ins>", "20 15"),
        ("<!DOCTYPE html>a<!-- 1 > 0 -->b <script>if (a<b) c('</p>')</script><STYLE>p {}</style>c", "ab c"),
        ('<a href=/x?a=1 title=\'<i>\'>link</a><img src="x"alt="y">', "link"),
        ("<o:p>Word</o:p> <answer id=1>5</answer>", "Word 5"),
        ("<!-- open <b>bold</b>", "<!-- open bold"),
    ],
    "entities": [
        ("R&amp;D &eacute; &#233; &#xE9; &#150; 5&nbsp;km", "R&D é é é – 5\u00a0km"),
        ("&amp;lt;", "&lt;"),
        ("a&#10;b&NewLine;c", "a b c"),
        ("e&#x301;&shy;", "é"),
    ],
    "urls": [
        ("See https://example.org/a?b=1&c=2#d, or WWW.example.org.", "See [URL], or [URL]."),
        ("(https://example.org/wiki/A_(b)) [x](http://example.org:80/)", "([URL]) [x]([URL])"),
        ("https://example.org,5 https://example.org/a—6 <ftp://me:pw@example.org>", "[URL],5 [URL]—6 <[URL]>"),
        ("www.example.org에서 http://пример.рф", "[URL]에서 [URL]"),
        ("请看https://example.org/a了解3点", "请看[URL]了解3点"),
        ("https://example.org/wiki/Москва https://exam\u200bple.org/a🎉", "[URL] [URL]🎉"),
    ],
    "emails": [
        ("To o'neil.b+c@mail.example.org. 'mailto:žana@example.lt'", "To [EMAIL]. '[EMAIL]'"),
        ("a@example.org로 b@пример.рф", "[EMAIL]로 [EMAIL]"),
        ("请写信给a@example.org谢谢", "请写信给[EMAIL]谢谢"),
    ],
    "emoji": [
        ("ok 👍🏽👩‍👩‍👧❤️‍🔥🇱🇹🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f☝🏽❤", "ok "),
        ("good👍job 1🎉2 3.🎉5 好👍好", "good job 1 2 3. 5 好好"),
        ("1️⃣2️⃣ 🔟 5 ➖ 3 ©️", "12 10 5 − 3 ©"),
        ("1️⃣5 eggs, 2🔟, 1️⃣🎉2️⃣, 🔟🔟", "1 5 eggs, 2 10, 1 2, 10 10"),
    ],
}
UNCHANGED = [
    "a < b > c",
    "if a<b and c>d, or 1<2>0",
    "List<String>, List<Object>, Box<U>, <unk>, <3, </s p>",
    "<!-- never closed",
    "AT&T, ?a=1&copy=2, &notit; &#0; &#xD800; &#99999999;",
    "[31m is no code",
    "example.org, www. and http:// alone, awww.so.cute",
    "@name, 5@3.50, logo@2x.png, a@b",
    "© ™ ↔ ♀ ✓ # 1 * ⌚\ufe0e",
]


@pytest.fixture(scope="module")
def web():
    return textnorm.load(task="clean", options=OPTIONS)


@pytest.mark.parametrize(("option", "text", "expected"), [(name, *row) for name in CHANGED for row in CHANGED[name]])
def test_each_option_alone(option, text, expected):
    assert checked_edits(textnorm.load(task="clean", options={option: OPTIONS[option]}), text) == expected


@pytest.mark.parametrize("text", UNCHANGED)
def test_what_only_looks_like_it_stays(web, text):
    assert web(text) == text


def test_all_are_off_by_default():
    text = "<b>a</b> &amp; 👍 https://example.org a@example.org "
    assert textnorm.normalize(text + "\x1b[0m", task="clean") == text + "[0m"


def test_an_escaped_tag_is_text(web):
    assert web("<p>Use &lt;b&gt;\u200b &#x1F44D;at https://example.org/?a&amp;b</p>") == "Use <b> at [URL]"


def test_each_is_a_class(web):
    text = "\x1b[0m <b> &lt; https://example.org a@example.org 👍"
    assert [edit.kind for edit in web.analyze(text).edits] == ["terminal", "tag", "entity", "url", "email", "emoji"]
    assert textnorm.normalize(text, task="clean", options=OPTIONS, skip="tag,emoji") == " <b> < [URL] [EMAIL] 👍"


def test_a_lexicon_protects_its_entries():
    stage = textnorm.load(task="clean", options=OPTIONS, lexicon={"<s>": "", "help@example.org": ""})
    assert stage("<s> <i>help@example.org</i> b@example.org") == "<s> help@example.org [EMAIL]"


PIECES = '< > </ <b <x> </x> <!-- --> <script> </script> =" " &amp; &#10; & ; \x1b [ ] m http:// a.bc @ 1 👍 1️⃣'.split()


@given(st.lists(st.sampled_from([*PIECES, " ", "\n", "\r", "\u200d"])).map("".join))
@settings(max_examples=500)
def test_edits_hold_and_lines_are_independent(web, text):
    cleaned = checked_edits(web, text)
    assert web.normalize_lines(text.encode())[0].decode() == cleaned
    assert web.batch(text.split("\n")) == cleaned.split("\n")


@pytest.mark.parametrize("piece", ["<", "<!--", '<a b="', "<a b=c ", "&a", "a.", "a@", "www.-", "http://("])
def test_long_runs_with_no_end(web, piece):
    text = f"{piece * 20_000} @"
    assert web(text) == text
