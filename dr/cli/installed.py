"""What the `dr setup` commands print."""

from dr.cli import output
from dr.integrations.installing import Installed


def report(result: Installed) -> None:
    written = [f"Wrote {path}" for path in result.written]
    unchanged = [f"Unchanged: {path}" for path in result.unchanged]
    output.finish(result, "\n".join([*written, *unchanged, result.next_step]))
