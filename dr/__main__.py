"""`python -m dr`."""

import os
import sys

# `python -m` puts the working folder first on the import path, and that folder may be a stranger's study.
if sys.path and sys.path[0] in ("", os.getcwd()):
    del sys.path[0]

from dr.cli import main

main()
