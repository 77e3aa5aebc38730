"""The names, arguments and flags of release 0.1.0 must keep working. Their lists are frozen: never edit them."""

import hashlib

import pytest

from tests.conftest import ROOT, SAMPLES
from tests.surface import broken, described, surface
from textnorm.cli import app

FROZEN = [SAMPLES / "public_surface.txt", SAMPLES / "public_errors_and_commands.txt"]
RELEASED = [line for path in FROZEN for line in path.read_text(encoding="utf-8").splitlines()]


def test_all_that_was_released_still_works():
    for module in "torch", "pynini", "sklearn":
        pytest.importorskip(module)
    assert broken(RELEASED, surface()) == []


def test_the_released_lists_are_unchanged():
    assert hashlib.sha256("\n".join(RELEASED).encode()).hexdigest()[:16] == "46b22a5f640b2a4d"


def changed(old, new):
    text = "\n".join(RELEASED)
    assert old in text
    return text.replace(old, new, 1).splitlines()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("  .then(later)", "  .then(later)\n  .undo()"),
        ("textnorm.faults(text, lang)", "textnorm.faults(text, lang)\ntextnorm.values(text)"),
        ("faults(text, lang)", "faults(text, lang, level=1, *, strict=False)"),
        ("faults(text, lang)", "faults(text, lang='hi')"),
        (".batch(texts, *, threads=1)", ".batch(texts, threads=1)"),
        ("stages: decimal_scaling", "stages: clip decimal_scaling"),
        ("languages --verbose -v", "languages --json --verbose -v"),
        ("languages(*, verbose=False)", "languages(*, json=False, verbose=False)"),
    ],
)
def test_an_addition_passes(old, new):
    assert broken(RELEASED, changed(old, new)) == []


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("  .then(later)\n", "", "textnorm.Analysis.then"),
        ("  .then(later)", "  .followed_by(later)", "textnorm.Analysis.then"),
        ("  .text\n", "  .text()\n", "textnorm.Grapheme.text"),
        ("textnorm.errors.TableError\n", "", "textnorm.errors.TableError"),
        ("faults(text, lang)", "faults(text)", "textnorm.faults"),
        ("faults(text, lang)", "faults(text, language)", "textnorm.faults"),
        ("faults(text, lang)", "faults(lang, text)", "textnorm.faults"),
        ("faults(text, lang)", "faults(text, *, lang)", "textnorm.faults"),
        ("faults(text, lang)", "faults(text, /, lang)", "textnorm.faults"),
        ("faults(text, lang)", "faults(text, lang, level)", "textnorm.faults"),
        ("faults(text, lang)", "faults(text, lang, *, level)", "textnorm.faults"),
        ("prefix='c'", "prefix='g'", "textnorm.variants"),
        ("prefix='c'", "prefix", "textnorm.variants"),
        ("task='spoken', **settings)", "task='spoken')", "textnorm.normalize"),
        ("seq(*pieces)", "seq(separator='', *pieces)", "textnorm.fst.build.seq"),
        ("shielded=()", "protected=()", "textnorm.terms.Terms"),
        (" tokon ", " ", "stages: tokon"),
        ("languages --verbose -v", "languages --verbose", "textnorm languages -v"),
        ("languages(*, verbose=False)", "languages(*, verbose=True)", "command.languages"),
        ("languages(*, verbose=False)", "languages(*, task, verbose=False)", "command.languages"),
        ("run(path, inputs,", "run(inputs, path,", "command.run"),
    ],
)
def test_a_breaking_change_fails(old, new, name):
    assert broken(RELEASED, changed(old, new)) == [name]


def test_a_change_to_real_code_is_seen():
    def lines(**members):
        return described("textnorm.Thing", type("Thing", (), {"__module__": "textnorm", **members}))

    released = list(lines(run=lambda self, text, threads=1: text))
    assert broken(released, lines(run=lambda self, text, threads=1, fast=False: text, stop=lambda self: None)) == []
    assert broken(released, lines(run=lambda self, text, threads=2: text)) == ["textnorm.Thing.run"]


def test_the_docs_name_every_flag():
    docs = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    commands = app.commands.values()
    flags = {
        flag for command in commands for parameter in command.params for flag in parameter.opts if flag[:2] == "--"
    }
    assert {flag for flag in flags if flag not in docs} <= {"--verbose"}


def test_every_package_is_built():
    listed = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    packages = (".".join(path.parent.relative_to(ROOT).parts) for path in ROOT.glob("textnorm/**/__init__.py"))
    assert [name for name in packages if f'"{name}"' not in listed] == []
