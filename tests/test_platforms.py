"""What Windows and macOS do differently, with a stand-in for each behaviour."""

import errno
import io
import ntpath
import os
import signal
import stat
import sys
import warnings
from pathlib import Path
from types import SimpleNamespace

import pytest

from textnorm import SettingError, TextnormError, cli
from textnorm.io import lines, output, paths


def as_on_windows(monkeypatch, module, **streams):
    monkeypatch.setattr(module, "sys", SimpleNamespace(platform="win32", **streams))


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the command on a short file, with a standard output that translates line endings as Windows does."""
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(warnings, "formatwarning", warnings.formatwarning)
    monkeypatch.setattr("gc.freeze", lambda: None)
    (tmp_path / "a.txt").write_bytes(b"3 kg\n")

    def command(name, file_type=io.FileIO):
        with file_type(tmp_path / "out", "w") as file, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", io.TextIOWrapper(file, "cp1252", newline="\r\n", write_through=True))
            patch.setattr(sys, "argv", ["textnorm", name, "--lang", "en", str(tmp_path / "a.txt")])
            as_on_windows(patch, output, stdout=sys.stdout)
            with pytest.raises(SystemExit) as ended:
                cli.main()
        return ended.value.code, (tmp_path / "out").read_bytes()

    return command


def test_printed_lines_end_as_on_other_systems(command):
    status, printed = command("values")
    assert (status, printed[-2:]) == (0, b"}\n")


@pytest.mark.parametrize("name", ["normalize", "values"])
def test_a_closed_pipe_ends_the_run_quietly(capsys, command, name):
    class ClosedPipe(io.FileIO):
        def write(self, data):
            raise OSError(errno.EINVAL, "Invalid argument")

    assert command(name, ClosedPipe) == (1, b"")
    assert not capsys.readouterr().err


def test_a_console_is_read_as_unicode(tmp_path, monkeypatch):
    (tmp_path / "keys").write_bytes("ąžuolas\r\n".encode("cp775"))
    with (tmp_path / "keys").open("rb") as keys:
        decoded = SimpleNamespace(raw=io.BytesIO("ąžuolas\r\n".encode()))
        as_on_windows(
            monkeypatch, lines, stdin=SimpleNamespace(isatty=lambda: True, fileno=keys.fileno, buffer=decoded)
        )
        assert list(lines.read_lines(lines.STANDARD_STREAM)) == ["ąžuolas"]


def test_a_read_only_output_leaves_no_partial_file(tmp_path, monkeypatch):
    def unless_read_only(change):
        def changed(*given):
            if not given[-1].stat().st_mode & stat.S_IWUSR:
                raise PermissionError(errno.EACCES, "Access is denied")
            change(*given)

        return changed

    (target := tmp_path / "a.txt").touch(0o444)
    as_on_windows(monkeypatch, output)
    for name in "replace", "unlink":
        monkeypatch.setattr(Path, name, unless_read_only(getattr(Path, name)))
    with pytest.raises(TextnormError, match="Access is denied"), output.open_output(target):
        pass
    assert list(tmp_path.iterdir()) == [target]


def test_inputs_on_two_drives_are_refused(monkeypatch):
    monkeypatch.setattr(paths, "_root", lambda pattern: pattern)
    monkeypatch.setattr(os.path, "commonpath", ntpath.commonpath)
    with pytest.raises(SettingError, match="different drives"):
        paths.mirrored([], [r"C:\news", r"D:\news"], Path("out"))


@pytest.mark.parametrize("spelling", ["Sąrašai", "sa\u0328ras\u030cai"])
def test_an_input_under_another_spelling_is_not_overwritten(tmp_path, spelling):
    source, alias = tmp_path / "sąrašai" / "a.txt", tmp_path / spelling / "a.txt"
    source.parent.mkdir()
    source.touch()
    if not alias.exists():  # the file system tells the two apart, so another file may have that name
        alias.parent.mkdir()
        alias.touch()
        assert paths.mirrored([source], [str(source)], alias.parent) == [(source, alias)]
        alias.unlink()
        alias.hardlink_to(source)
    with pytest.raises(SettingError, match="would be overwritten"):
        paths.mirrored([source], [str(source)], alias.parent)
