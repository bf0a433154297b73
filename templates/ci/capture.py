"""Capture the addresses in urls.txt with curl, and list the outcomes in captures/pages.jsonl."""

import ipaddress
import json
import os
import random
import re
import subprocess
import tempfile
import time
from pathlib import Path

PAGE_BYTES = 30_000_000
LIST_BYTES = 300_000_000
TOTAL_BYTES = 1_000_000_000
PAGE_SECONDS = 30
LIST_SECONDS = 300
TOTAL_SECONDS = 40 * 60
SECONDS_BETWEEN_REQUESTS = 1
REDIRECTS = 8
ADDRESS = re.compile(r"https?://([a-z0-9_][a-z0-9_.-]*)(?::443)?([/?#][!-~]*)?", re.IGNORECASE | re.ASCII)
CAPTURES = Path("captures")
last_request: dict[str, float] = {}


class Refused(Exception):
    pass


def public_number(host: str) -> str:
    """The host's IPv4 address, if all that it has are public."""
    try:
        answer = subprocess.run(["getent", "ahostsv4", host], capture_output=True, text=True, timeout=20)
    except subprocess.TimeoutExpired:
        raise Refused("the name of its host was not found in time") from None
    numbers = [ipaddress.IPv4Address(line.split()[0]) for line in answer.stdout.splitlines()]
    if not numbers:
        raise Refused("the name of its host was not found")
    if not all(number.is_global and not number.is_multicast for number in numbers):
        raise Refused("it leads to an address that is not public")
    return str(numbers[0])


def request(url: str, scratch: Path, most_bytes: int, seconds: int) -> tuple[int, str, bytes]:
    """One request, always by https and to the number that was checked. Gives the status, any redirect, and the body."""
    parts = ADDRESS.fullmatch(url)
    if not parts:
        raise Refused("it leads to an address that is not a plain https one")
    host = parts[1].lower()
    number = public_number(host)
    time.sleep(max(0, last_request.get(host, 0) + SECONDS_BETWEEN_REQUESTS - time.time()))
    command = ["curl", "--disable", "--silent", "--show-error", "--globoff", "--noproxy", "*"]
    command += ["--proto", "=https", "--connect-to", f"::{number}:443"]
    command += ["--max-time", str(seconds), "--max-filesize", str(most_bytes)]
    command += ["--user-agent", "Mozilla/5.0 (compatible; dr-recheck)", "--dump-header", "headers"]
    command += ["--cookie", "cookies", "--cookie-jar", "cookies"]
    command += ["--write-out", "%{stderr}%{http_code} %{redirect_url}", "--url", f"https://{host}{parts[2] or '/'}"]
    with subprocess.Popen(command, cwd=scratch, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as curl:
        # An older curl applies --max-filesize only where the server states the size.
        body = curl.stdout.read(most_bytes + 1) if curl.stdout else b""
        if len(body) > most_bytes:
            curl.kill()
        outcome = curl.communicate()[1].decode(errors="replace").splitlines()
    last_request[host] = time.time()
    if len(body) > most_bytes:
        raise Refused(f"it is larger than {most_bytes:,} bytes")
    if curl.returncode:
        raise Refused(outcome[0] if outcome else "curl failed")
    status, _, redirect = outcome[-1].partition(" ")
    return int(status), redirect, body


def fetch(url: str, most_bytes: int, seconds: int) -> tuple[bytes, bytes]:
    """The headers and the body. Redirects are followed here, so that each is checked as the first address is."""
    with tempfile.TemporaryDirectory() as scratch:
        for _ in range(REDIRECTS + 1):
            status, url, body = request(url, Path(scratch), most_bytes, seconds)
            if status == 200:
                lines = Path(scratch, "headers").read_bytes().splitlines(keepends=True)
                return b"".join(line for line in lines if not line.lower().startswith(b"set-cookie")), body
            if not url:
                raise Refused(f"HTTP {status}")
    raise Refused("it has too many redirects")


def capture_pages(urls: list[str]) -> None:
    deadline = time.time() + TOTAL_SECONDS
    size = 0
    # A study too large for one run has another part of it captured each time.
    random.shuffle(urls)
    with (CAPTURES / "pages.jsonl").open("w") as listing:
        # Keeps the file a list when there is nothing to capture.
        print("[]", file=listing)
        for done, url in enumerate(urls):
            if time.time() > deadline or size > TOTAL_BYTES:
                print(f"The limit on time or size left {len(urls) - done} of {len(urls)} addresses uncaptured.")
                break
            entry = {"url": url, "fetched_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())}
            try:
                size += (CAPTURES / f"{done}.http").write_bytes(b"".join(fetch(url, PAGE_BYTES, PAGE_SECONDS)))
                entry["source_file"] = f"{done}.http"
            except Refused as reason:
                entry["error"] = str(reason)
            print(json.dumps(entry), file=listing)


def capture_retractions(url: str) -> None:
    try:
        _, body = fetch(url, LIST_BYTES, LIST_SECONDS)
        (CAPTURES / "retractions.csv").write_bytes(body)
    except Refused as reason:
        print(f"The retraction list was not fetched: {reason}.")


if __name__ == "__main__":
    CAPTURES.mkdir()
    if os.environ.get("DR_RETRACTIONS"):
        capture_retractions(os.environ["DR_RETRACTIONS"])
    capture_pages(Path("urls.txt").read_text().split())
