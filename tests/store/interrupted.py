"""Runs dr, and breaks it at one of its steps: python interrupted.py STEP HOW ARGUMENTS...

A step is any call that changes the file system or starts a process. The last line of standard error says whether the
step was reached.
"""

import errno
import os
import signal
import sys

from dr.cli import main

step, how = int(sys.argv.pop(1)), sys.argv.pop(1)
CHANGING = {"os.rename", "os.mkdir", "os.remove", "os.rmdir", "subprocess.Popen"}
NEEDING_SPACE = {"open", "os.mkdir", "os.rename"}
taken = 0


def watch(event, arguments):
    global taken
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and not isinstance(arguments[0], int)
    if (event in CHANGING or writes) and "__pycache__" not in str(arguments[0]) and arguments[0] != os.devnull:
        taken += 1
        if taken == step:
            os.write(2, b"REACHED\n")
            if how == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            if how == "interrupt":
                raise KeyboardInterrupt
        if how == "full" and taken >= step and event in NEEDING_SPACE:
            raise OSError(errno.ENOSPC, "No space left on device")


sys.addaudithook(watch)
main()
