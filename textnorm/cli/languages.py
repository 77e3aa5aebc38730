"""`textnorm languages`."""

import click

from textnorm import catalog
from textnorm.cli.terminal import print_columns
from textnorm.core.errors import listing
from textnorm.fst.table import load_table
from textnorm.tasks.loading import classes_of


@click.command
@click.option("--verbose", "-v", is_flag=True, help="Also list classes and options.")
def languages(verbose: bool) -> None:
    """List the languages of each task."""
    for task, codes in catalog.languages_by_task().items():
        print(task)
        tables = {code: load_table(catalog.find(code, task)) for code in codes}
        rows = []
        for code, table in tables.items():
            rows.append((code, table.name))
            if verbose:
                rows.append(("", f"classes: {', '.join(classes_of(table))}"))
                for name, values in table.options.items():
                    rows.append(("", f"option {name}: {listing(values)} (by default {values[0]})"))
        print_columns(rows, "  ")
    for task in catalog.MODEL_TASKS:
        print(task)
        print_columns([(code, "a bundled model") for code in catalog.model_languages(task)], "  ")
    print(f"terms\n  any  with your --vocabulary\nbundled models, for --model: {', '.join(catalog.models())}")
