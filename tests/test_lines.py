"""The reader gives the same lines and the same errors wherever its reads happen to end."""

import gzip
import io
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textnorm.core._utf8 import count_line_ends, is_utf8
from textnorm.core.errors import InputError
from textnorm.io import lines


def read(path, encoding=None):
    return list(lines.read_lines(path, encoding))


@given(
    st.binary(max_size=6)
    | st.lists(st.sampled_from(b"a\x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xe0\xed\xf0\xf4\xf5"), max_size=5).map(bytes)
)
def test_the_utf8_check_agrees_with_python(data):
    assert is_utf8(data) == (data.decode(errors="replace").encode() == data)


def test_the_utf8_check_sees_across_its_stretches():
    pieces = [b"\xc4\x85", b"\xe2\x80\x9e", b"\xf0\x9f\x98\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xe0\x9f\x80"]
    pieces += [piece[:-1] for piece in pieces] + [piece[1:] for piece in pieces]
    for piece, start, rest in product(pieces, [*range(123, 130), *range(251, 258)], [0, 1, 300]):
        data = b"a" * start + piece + b"a" * rest
        assert is_utf8(data) == (data.decode(errors="replace").encode() == data), (piece, start, rest)


@given(st.text("a\r\n", max_size=600))
def test_line_ends_are_counted_like_python_splits_them(text):
    assert count_line_ends(text.encode()) == len((text + "x").encode().splitlines()) - 1


@pytest.mark.parametrize("size", [1, 2, 3, 5, 64])
@pytest.mark.parametrize(("encoding", "bad"), [("utf-8-sig", b"\xff"), ("utf-16", b"\x00\xdc\x00\xdc")])
def test_any_read_size(tmp_path, monkeypatch, size, encoding, bad):
    monkeypatch.setattr(lines, "READ_SIZE", size)
    path, data = tmp_path / "text", "ą😀\r\n\r\nb\rc\n\nd".encode(encoding)
    path.write_bytes(data)
    assert read(path) == ["ą😀", "", "b", "c", "", "d"]
    path.write_bytes(data + bad)
    with pytest.raises(InputError, match="line 6: byte"):
        read(path)


@pytest.mark.parametrize("size", [1, 2, 3, 5, 64])
def test_a_line_ending_cut_in_two_counts_once(tmp_path, monkeypatch, size):
    monkeypatch.setattr(lines, "READ_SIZE", size)
    (tmp_path / "text").write_bytes(b"a\r\n\r\nbc\r\n\nd")
    assert sum(block.line_count for block in lines.read_blocks(tmp_path / "text", hint="")) == 5


PACKED = gzip.compress(b"a\nb") + gzip.compress(b"") + gzip.compress(b"c\n") + bytes(9)


class Trickle(io.BytesIO):
    """A pipe that delivers one byte at a time."""

    def read(self, size):
        return super().read(1)

    def seekable(self):
        return False


def test_joined_gzip_members_under_any_name_and_from_a_slow_pipe(tmp_path, monkeypatch):
    (tmp_path / "text").write_bytes(PACKED)
    assert read(tmp_path / "text") == ["a", "bc"]
    monkeypatch.setattr(lines, "open_input", lambda path: Trickle(PACKED))
    assert read(lines.STANDARD_STREAM) == ["a", "bc"]


@pytest.mark.parametrize("data", [PACKED[:2], PACKED[:15], PACKED + b"junk", PACKED[:10] + b"\xff" + PACKED[11:]])
def test_damaged_gzip_is_named(tmp_path, data):
    (tmp_path / "text").write_bytes(data)
    with pytest.raises(InputError, match=r"text, at line \d: its gzip data is damaged or cut short"):
        read(tmp_path / "text")


@pytest.mark.parametrize("text", ["", "\x1f", "\x1fa", "PK\x03\x04", "%PDF-1"])
def test_text_may_start_like_another_kind_of_file(tmp_path, text):
    (tmp_path / "text").write_text(text)
    assert "".join(read(tmp_path / "text")) == text
