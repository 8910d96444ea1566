"""saunter download"""

import sys

import click

from engine.cli.options import note

STEPS = 100


@click.command()
@click.argument("name", type=click.Choice(["gowalla", "brightkite"], case_sensitive=False))
def download(name: str) -> None:
    """Get a public set of check-ins and friends, and print the paths of its two files."""
    from engine.intake import CITATION, download_snap

    with click.progressbar(length=STEPS, label=name, item_show_func=_step, file=sys.stderr) as bar:
        sources = download_snap(
            name, lambda share, step: bar.update(round(share * STEPS) - bar.pos, step)
        )
    note(f"Please cite: {CITATION}")
    click.echo(f"{sources.checkins[0]}\n{sources.friends}")


def _step(step: str | None) -> str | None:
    return step
