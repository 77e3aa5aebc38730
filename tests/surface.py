"""Describes the public names, arguments and flags, and finds what a change to them would break."""

import ast
import importlib
import inspect
from inspect import Parameter

from textnorm.cli import app
from textnorm.pipeline import registry
from textnorm.pipeline.expression import Namespace

MODULES = ["", ".errors", ".numeric", ".numeric.layers", ".terms", ".fst.build"]


def signature(function):
    def bare(parameter):
        default = parameter.default
        is_plain = default is parameter.empty or isinstance(default, str | int | float | tuple | None)
        return parameter.replace(annotation=parameter.empty, default=default if is_plain else ...)

    return inspect.Signature(
        [bare(each) for name, each in inspect.signature(function).parameters.items() if name != "self"]
    )


def described(name, thing):
    """Yields a line for the thing, and an indented line for each of its members."""
    is_ours = getattr(thing, "__module__", "").startswith("textnorm")
    is_abstract = inspect.isclass(thing) and (inspect.isabstract(thing) or issubclass(thing, Exception))
    yield f"{name}{signature(thing)}" if is_ours and callable(thing) and not is_abstract else name
    if is_ours and inspect.isclass(thing):
        ours = [base for base in thing.__mro__ if base.__module__.startswith("textnorm")]
        for key in sorted({key for base in ours for key in vars(base) if key[0] != "_"}):
            member = getattr(thing, key)
            yield f"  .{key}{signature(member) if inspect.isfunction(member) or inspect.ismethod(member) else ''}"


def command_signature(command):
    """Returns a command's arguments as positional parameters, and its options as keywords, with their defaults."""

    def parameter(each):
        kind = Parameter.KEYWORD_ONLY if each.opts[0][0] == "-" else Parameter.POSITIONAL_OR_KEYWORD
        given = each.to_info_dict()["default"]
        default = given if isinstance(given, str | int | float | None) else str(given)
        name = max(each.opts, key=len).lstrip("-").replace("-", "_")
        return Parameter(name, kind, default=Parameter.empty if each.required else default)

    return inspect.Signature(sorted(map(parameter, command.params), key=lambda each: each.kind))


def surface():
    for module in (importlib.import_module(f"textnorm{name}") for name in MODULES):
        public = getattr(module, "__all__", None) or [name for name in vars(module) if name.endswith("Error")]
        for name in [*public, *["SklearnTransformer"] * (module.__name__ == "textnorm.numeric")]:
            yield from described(f"{module.__name__}.{name}", getattr(module, name))
    yield from described("pl.Expr.textnorm", Namespace)
    yield f"stages: {' '.join(sorted(registry.BUILT_IN))}"
    for name, command in sorted(app.commands.items()):
        yield f"textnorm {name} {' '.join(flag for parameter in command.params for flag in parameter.opts)}"
        yield f"command.{name}{command_signature(command)}"


def broken(released, current):
    """Returns the names in `released` that `current` lacks, or that no longer take the same calls."""
    before, now = _entries(released), _entries(current)
    return [name for name, old in before.items() if name not in now or not _takes_the_same_calls(old, now[name])]


def _entries(lines):
    """Returns each name, stage and flag with its parameters, or with None if it is not called."""
    entries, owner = {}, ""
    for line in lines:
        if line.startswith(("stages: ", "textnorm ")):
            words = line.split()
            start = 1 if words[0] == "stages:" else 2
            entries |= {" ".join([*words[:start], word]): None for word in words[start:]}
            continue
        name, bracket, rest = line.strip().partition("(")
        is_member = name.startswith(".")
        owner = owner if is_member else name
        entries[owner + name * is_member] = ast.parse(f"def f({rest}: ...").body[0].args if bracket else None
    return entries


def _takes_the_same_calls(old, new):
    if old is None or new is None:
        return old is new
    before, now = _positional(old), _positional(new)
    old_defaults, new_defaults = _defaults(old), _defaults(new)
    return (
        (now if old.vararg else now[: len(before)]) == before
        and len(new.posonlyargs) <= len(old.posonlyargs)
        and bool(new.vararg) >= bool(old.vararg)
        and bool(new.kwarg) >= bool(old.kwarg)
        and all(name in new_defaults and value in (None, new_defaults[name]) for name, value in old_defaults.items())
        and all(value is not None for name, value in new_defaults.items() if name not in old_defaults)
    )


def _positional(parameters):
    return [each.arg for each in parameters.posonlyargs + parameters.args]


def _defaults(parameters):
    """Returns each parameter's default as source text, or None if it is required."""
    names = _positional(parameters)
    values = [None] * (len(names) - len(parameters.defaults)) + parameters.defaults + parameters.kw_defaults
    names += [each.arg for each in parameters.kwonlyargs]
    return {name: value and ast.unparse(value) for name, value in zip(names, values, strict=True)}
