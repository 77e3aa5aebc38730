"""The names, arguments and flags that later releases must keep. Add to the saved list, and never take from it.

python -m tests.test_public_surface > tests/samples/public_surface.txt
"""

import importlib
import inspect

import pytest
import typer

from tests.conftest import ROOT, SAMPLES
from textnorm.cli import app
from textnorm.pipeline import registry
from textnorm.pipeline.expression import Namespace

MODULES = ["textnorm", "textnorm.numeric", "textnorm.numeric.layers", "textnorm.terms", "textnorm.fst.build"]


def signature(function):
    def bare(parameter):
        default = parameter.default
        is_plain = default is parameter.empty or isinstance(default, str | int | float | tuple | None)
        return parameter.replace(annotation=parameter.empty, default=default if is_plain else ...)

    return inspect.Signature(
        [bare(each) for name, each in inspect.signature(function).parameters.items() if name != "self"]
    )


def described(name, thing):
    is_ours = getattr(thing, "__module__", "").startswith("textnorm")
    is_abstract = inspect.isclass(thing) and (inspect.isabstract(thing) or issubclass(thing, Exception))
    yield f"{name}{signature(thing)}" if is_ours and callable(thing) and not is_abstract else name
    if is_ours and inspect.isclass(thing):
        members = {
            key: each
            for base in thing.__mro__[::-1]
            if base.__module__.startswith("textnorm")
            for key, each in vars(base).items()
        }
        for key, each in sorted(members.items()):
            if key[0] != "_" and isinstance(each, property):
                yield f"  .{key}"
            elif key[0] != "_" and (inspect.isfunction(each) or isinstance(each, classmethod)):
                yield f"  .{key}{signature(getattr(thing, key))}"


def surface():
    for module in map(importlib.import_module, MODULES):
        for name in [*module.__all__, *["SklearnTransformer"] * (module.__name__ == "textnorm.numeric")]:
            yield from described(f"{module.__name__}.{name}", getattr(module, name))
    yield from described("pl.Expr.textnorm", Namespace)
    yield f"stages: {' '.join(sorted(registry._BUILT_IN))}"
    for name, command in sorted(typer.main.get_command(app).commands.items()):
        yield f"textnorm {name} {' '.join(flag for parameter in command.params for flag in parameter.opts)}"


def test_it_is_as_saved():
    for module in "torch", "pynini", "sklearn":
        pytest.importorskip(module)
    assert list(surface()) == (SAMPLES / "public_surface.txt").read_text(encoding="utf-8").splitlines()


def test_the_docs_name_every_flag():
    docs = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    commands = typer.main.get_command(app).commands.values()
    flags = {
        flag for command in commands for parameter in command.params for flag in parameter.opts if flag[:2] == "--"
    }
    assert {flag for flag in flags if flag not in docs} <= {"--verbose"}


def test_every_package_is_built():
    listed = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    packages = (".".join(path.parent.relative_to(ROOT).parts) for path in ROOT.glob("textnorm/**/__init__.py"))
    assert [name for name in packages if f'"{name}"' not in listed] == []


if __name__ == "__main__":
    print(*surface(), sep="\n")
