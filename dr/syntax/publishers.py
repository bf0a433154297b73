"""Who publishes a source, as far as its address tells. Repositories of many authors' papers tell nothing."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

# Each author has a path of their own on the first of these, and a host on the second, which the public list lacks.
_SHARED_BY_PATH = ("github.com", "gitlab.com", "medium.com")
_SHARED_BY_HOST = (".substack.com", ".medium.com", ".wordpress.com", ".blogspot.com")


def publisher(key: str) -> str:
    """`key` is a source key."""
    if key.startswith("doi:"):
        return "DOI " + key.removeprefix("doi:").partition("/")[0]
    if re.match(r"[a-z]+:", key):
        return ""
    host = _host(key)
    if host in _SHARED_BY_PATH:
        return "/".join(re.split("[/?#]", key)[:2])
    labels = host.split(".")
    if len(labels) <= 2 or labels[-1].isdigit():
        return host
    if host.endswith(_SHARED_BY_HOST):
        return ".".join(labels[-3:])
    return _public_suffixes().privatesuffix(host) or host


def common_publisher(keys: Sequence[str]) -> str:
    """The publisher of all these sources, if they have one. Hosts that end differently need no list to tell apart."""
    ending = _ending(keys[0])
    if any(_ending(key) != ending for key in keys):
        return ""
    first = publisher(keys[0])
    return first if all(publisher(key) == first for key in keys) else ""


def _host(key: str) -> str:
    return re.sub(r"(?::\d+)?(?:[/?#].*)?\Z", "", key, count=1, flags=re.DOTALL)


def _ending(key: str) -> list[str]:
    return _host(key).split(".")[-2:]


@cache
def _public_suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
