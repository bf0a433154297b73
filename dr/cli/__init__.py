"""The command line."""

import gc
import io
import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() == "ascii" and os.name == "posix":
        # In a bare C locale Python could neither read a Chinese argument nor open a file with an accent in its name.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Imports and large studies make many objects and no garbage, so frequent collection only costs time.
    gc.set_threshold(500_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    from dr.base import progress
    from dr.cli.commands import cli

    progress.shown.set(sys.stderr.isatty())
    try:
        cli(prog_name="dr" if sys.argv[0].endswith("__main__.py") else None)
    finally:
        # Spares the interpreter a last pass over every object on its way out.
        gc.freeze()
