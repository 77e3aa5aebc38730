"""The reader gives the same lines and the same errors wherever its reads happen to end."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textnorm.core.errors import InputError
from textnorm.io import lines
from textnorm.io._utf8 import count_line_ends, is_utf8


def read(path, encoding=None):
    return list(lines.read_lines(path, encoding))


@given(
    st.binary(max_size=6)
    | st.lists(st.sampled_from(b"a\x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xe0\xed\xf0\xf4\xf5"), max_size=5).map(bytes)
)
def test_the_utf8_check_agrees_with_python(data):
    assert is_utf8(data) == (data.decode(errors="replace").encode() == data)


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


def test_other_kinds_of_file_are_named(tmp_path):
    (tmp_path / "text").write_bytes(b"PK\x03\x04rest")
    with pytest.raises(InputError, match="zip archive"):
        read(tmp_path / "text")
