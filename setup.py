"""Builds the extension modules on all cores. Everything else is declared in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# Nearly all the time goes in these few. In the others, most of the code is glue, which -O1 builds in half the time.
_HOT = {
    "_search",
    "_decoder",
    "_machines",
    "_utf8",
    "_forms",
    "_folding",
    "_neighbours",
    "_running",
    "_scanning",
    "_beam",
}
_SHARED = "textnorm._cython"  # Cython's own support code, which would else be compiled into every module


def extension(source: Path) -> Extension:
    name = ".".join(source.with_suffix("").parts[1:])
    is_set = os.name == "nt" or "-O" in os.environ.get("CFLAGS", "")
    flags = [] if is_set else ["-O3" if source.stem in _HOT else "-O1", "-g0"]
    return Extension(f"textnorm.{name}", [source.as_posix()], extra_compile_args=flags)


if __name__ == "__main__":
    cores = os.cpu_count() or 1
    shared = extension(Path("textnorm/_cython.c"))
    modules = [shared, *map(extension, sorted(Path("textnorm").rglob("*.pyx")))]
    setup(
        ext_modules=cythonize(modules, nthreads=cores, shared_utility_qualified_name=_SHARED, quiet=True),
        options={"build_ext": {"parallel": cores}},
    )
