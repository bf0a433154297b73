"""Small measurements of two CPython builds: python measure.py ORDINARY_PYTHON FREE_THREADED_PYTHON

Each measurement runs in a fresh process, the builds take turns, and the median of seven runs is printed.
"""

import json
import resource
import statistics
import subprocess
import sys
import threading
import time
from concurrent import futures

RUNS = 7


def count_primes(limit=300_000):
    found = 0
    for number in range(2, limit):
        divisor = 2
        while divisor * divisor <= number and number % divisor:
            divisor += 1
        found += divisor * divisor > number
    return found


def build_records(size=500_000):
    return [{"id": number, "name": f"item {number}", "tags": [number, number + 1]} for number in range(size)]


def seconds(job):
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def two_jobs(executor, workers):
    def job():
        with executor(workers) as pool:
            list(pool.map(count_primes, [300_000, 300_000]))

    return seconds(job)


def json_round_trip():
    records = build_records(200_000)
    return seconds(lambda: json.loads(json.dumps(records)))


def peak_megabytes():
    build_records()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def increments_lost(guard):
    total = [0]

    def work():
        for _ in range(1_000_000):
            if guard:
                with guard:
                    total[0] += 1
            else:
                total[0] += 1

    threads = [threading.Thread(target=work) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return 2_000_000 - total[0]


MEASUREMENTS = {
    "primes, seconds": lambda: seconds(count_primes),
    "records, seconds": lambda: seconds(build_records),
    "json, seconds": json_round_trip,
    "records, peak MB": peak_megabytes,
    "two jobs on one thread, seconds": lambda: two_jobs(futures.ThreadPoolExecutor, 1),
    "two jobs on two threads, seconds": lambda: two_jobs(futures.ThreadPoolExecutor, 2),
    "two jobs on two processes, seconds": lambda: two_jobs(futures.ProcessPoolExecutor, 2),
    "increments lost without a lock": lambda: increments_lost(None),
    "increments lost with a lock": lambda: increments_lost(threading.Lock()),
}

if __name__ == "__main__":
    if sys.argv[1] in MEASUREMENTS:
        print(MEASUREMENTS[sys.argv[1]]())
        sys.exit()
    for name in MEASUREMENTS:
        runs = [
            [float(subprocess.check_output([python, __file__, name])) for python in sys.argv[1:]] for _ in range(RUNS)
        ]
        spreads = (
            f"{statistics.median(run):.3f} ({min(run):.3f} to {max(run):.3f})" for run in zip(*runs, strict=True)
        )
        print(name, *spreads, sep=" | ")
