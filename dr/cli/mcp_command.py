from pathlib import Path

import click

from dr.base import progress
from dr.base.resources import require


@click.command("mcp")
@click.option(
    "--root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="The only folder that the server touches. Default: the working folder.",
)
def command(root: Path) -> None:
    """Serve the research loop to an agent over MCP (stdio)."""
    require("mcp.server", "mcp", "`dr mcp`")
    from dr.mcp.server import build_server

    progress.shown.set(False)
    build_server(root).run()
