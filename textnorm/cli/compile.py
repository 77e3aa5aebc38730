"""`textnorm compile`."""

from contextlib import closing
from pathlib import Path

import click

from textnorm.catalog import TABLE_SUFFIX
from textnorm.core.errors import GrammarError, SettingError
from textnorm.io.output import make_folder, open_output
from textnorm.io.parallel import usable_cores


@click.command("compile")
@click.argument("folder", type=Path, metavar="FOLDER", help="A language's folder, or a folder of those.")
@click.option(
    "--output",
    "-o",
    type=Path,
    default=Path(),
    show_default=True,
    metavar="PATH",
    help=f"A folder, or one file ending in {TABLE_SUFFIX}.",
)
@click.option("--check", is_flag=True, help="Compile nothing; fail if a table is stale.")
@click.option("--force", is_flag=True, help="Compile the tables that are current too.")
def compile_grammars(folder: Path, output: Path, check: bool, force: bool) -> None:
    """Compile grammars into tables. This runs their Python code, and needs pynini."""
    from textnorm.fst.sources import find_sources

    sources = find_sources(folder)
    is_file = output.suffix == TABLE_SUFFIX
    if is_file and len(sources) > 1:
        raise SettingError(f"{folder} holds {len(sources)} grammars, so --output must be a folder.")
    targets = {source: output if is_file else output / source.table_name for source in sources}
    stale = [source for source, target in targets.items() if (force and not check) or not source.is_compiled_in(target)]
    if check and stale:
        names = ", ".join(str(targets[source]) for source in stale)
        raise GrammarError(f"stale or missing: {names}. Run the same command without --check.")
    for source, target in targets.items():
        if source not in stale:
            print(f"{target}: current")
    if stale:
        from textnorm.fst.build.parallel import compile_sources

        with closing(compile_sources(stale, usable_cores())) as tables:
            for source, table in tables:
                make_folder(targets[source].parent)
                with open_output(targets[source]) as stream:
                    stream.write(table)
                print(f"{targets[source]}: compiled, {len(table):,} bytes", flush=True)
