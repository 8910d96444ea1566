"""saunter report"""

from pathlib import Path

import click

from engine.cli.options import FILE, Data, data_options, note
from engine.errors import InputError


@click.command()
@data_options
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="The HTML file to write.",
)
@click.option("--boundaries", type=FILE, help="Districts as GeoJSON. Default: hexagonal cells.")
def report(data: Data, out: Path, boundaries: Path | None) -> None:
    """Write the planner's report as one HTML file that needs no network."""
    from engine.export.report import report_html
    from engine.insights import Choices, read_boundaries

    others = (data.friends, data.venues, data.lists, data.streets, data.settings_file, boundaries)
    if out.exists() and any(out.samefile(path) for path in (*data.checkins, *others) if path):
        raise InputError(f"{out} is one of the input files. Give --out another name.")
    districts = read_boundaries(boundaries.read_bytes()) if boundaries else None
    if districts:
        note(districts.summary)
    html = report_html(data.open(), Choices(boundaries=districts))
    try:
        out.write_text(html, encoding="utf-8")
    except OSError as error:
        raise InputError(
            f"Cannot write {out}: {error.strerror}. Give --out another path."
        ) from None
    note(f"Wrote {out}")
