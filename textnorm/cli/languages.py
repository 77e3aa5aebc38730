"""`textnorm languages`."""

from typing import Annotated

import typer

from textnorm import catalog
from textnorm.cli.terminal import print_columns
from textnorm.fst.table import load_table


def languages(
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Also list classes and options.")] = False,
) -> None:
    """List the languages of each task."""
    for task, codes in catalog.languages_by_task().items():
        print(task)
        tables = {code: load_table(catalog.find(code, task)) for code in codes}
        rows = []
        for code, table in tables.items():
            rows.append((code, table.name))
            if verbose:
                rows.append(("", f"classes: {', '.join(table.classes)}"))
                rows += [("", f"option {name}: {', '.join(values)}") for name, values in table.options.items()]
        print_columns(rows, "  ")
