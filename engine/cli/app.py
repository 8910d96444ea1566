"""saunter app"""

import click

from engine.cli.options import Data, data_options


@click.command()
@data_options
@click.option("--port", type=click.IntRange(1, 65535), help="Default: the first free from 8501.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option(
    "--proxy-host",
    metavar="NAME",
    help="The public host name of an authenticating proxy in front of this server.",
)
def app(data: Data, port: int | None, no_browser: bool, proxy_host: str | None) -> None:
    """Open the dashboard, on this computer only."""
    from engine.cli.launcher import serve

    serve(data, port=port, open_browser=not no_browser, proxy_host=proxy_host)
