"""Runs the `dr` command that this file is named after, with the same flags, from any Python 3."""

import os
import shutil
import subprocess
import sys


def find_dr():
    """`deep-research` is the same program as `dr`, under a name that no other tool uses."""
    on_path = shutil.which("deep-research")
    if on_path:
        return [on_path]
    pythons = [sys.executable]
    recorded = os.path.join(os.path.dirname(os.path.abspath(__file__)), "python.txt")
    if os.path.isfile(recorded):
        with open(recorded, encoding="utf-8") as file:
            pythons.insert(0, file.read().strip())
    for python in filter(os.path.isfile, pythons):
        # -P keeps a folder named dr in the working folder from being imported instead.
        if subprocess.call([python, "-P", "-c", "import dr.cli"], stderr=subprocess.DEVNULL) == 0:
            return [python, "-P", "-m", "dr"]
    return None


def main():
    command = find_dr()
    if command is None:
        sys.stderr.write("dr was not found. Install it, put it on the PATH, and run `dr setup skill` again.\n")
        return 2
    return subprocess.call([*command, os.path.splitext(os.path.basename(__file__))[0], *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
