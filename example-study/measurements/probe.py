"""What does not depend on the machine's speed: python probe.py ORDINARY_PYTHON FREE_THREADED_PYTHON

It installs each package from a wheel into a scratch folder, so it needs pip and a package index.
"""

import json
import os
import subprocess
import sys
import tempfile

# Each distribution, with a compiled module of it.
PACKAGES = {
    "numpy": "numpy",
    "pillow": "PIL._imaging",
    "lxml": "lxml.etree",
    "PyYAML": "yaml._yaml",
    "pydantic-core": "pydantic_core",
    "MarkupSafe": "markupsafe._speedups",
    "cryptography": "cryptography.hazmat.bindings._rust",
    "greenlet": "greenlet",
    "orjson": "orjson",
    "psycopg2-binary": "psycopg2",
    "msgspec": "msgspec",
    "Brotli": "brotli",
}
THREADS = """
import threading
def together(work):
    threads = [threading.Thread(target=work) for _ in range(2)]
    for thread in threads: thread.start()
    for thread in threads: thread.join()
"""
PROBES = {
    "the GIL is on at start": "print(sys._is_gil_enabled())",
    "version": "print(sys.version)",
    "bytes of an object, a float and an integer": "print([sys.getsizeof(x) for x in (object(), 1.5, 1000)])",
    "appends kept of 2,000,000": THREADS
    + "shared = []\ntogether(lambda: [shared.append(n) for n in range(1_000_000)])\nprint(len(shared))",
    "items seen from one iterator over 2,000,000": THREADS
    + "shared, seen = iter(list(range(2_000_000))), []\ntogether(lambda: seen.append(sum(1 for _ in shared)))\n"
    "print(sum(seen))",
    "a worker's change to a list is seen, by threads and by processes": """
import multiprocessing, threading
for worker in (threading.Thread, multiprocessing.get_context("fork").Process):
    shared = []
    running = worker(target=lambda: shared.append(1))
    running.start(); running.join()
    print(bool(shared), end=" ")
""",
}


def run(python, program, folder=""):
    command = [python, "-W", "ignore", "-c", "import sys\n" + program]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": folder})
    return done.stdout.strip() or "failed"


def try_package(python, name, module):
    with tempfile.TemporaryDirectory() as folder:
        install = [python, "-m", "pip", "install", "--quiet", "--only-binary=:all:", "--target", folder, name]
        if subprocess.run(install, capture_output=True).returncode:
            return "no wheel"
        program = (
            f"import {module}, importlib.metadata as m\nprint(m.version({json.dumps(name)}), sys._is_gil_enabled())"
        )
        return run(python, program, folder).replace("True", "GIL on").replace("False", "GIL off")


if __name__ == "__main__":
    for label, program in PROBES.items():
        print(label, *([run(python, program) for _ in range(3)] for python in sys.argv[1:]), sep=" | ")
    for name, module in PACKAGES.items():
        print(name, *(try_package(python, name, module) for python in sys.argv[1:]), sep=" | ", flush=True)
