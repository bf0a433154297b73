"""Bounds on what `dr` reads. Each is far above real use, and keeps a hostile file from exhausting the machine."""

from dr.base.errors import InputError, Unreadable

MB = 1024 * 1024

RECORD_FILE_BYTES = 256 * MB
PLAN_BYTES = 128 * MB
LOG_FILE_BYTES = 64 * MB
DOCUMENT_BYTES = 100 * MB
UNPACKED_BYTES = 200 * MB
SOURCE_BYTES = 20 * MB
TEXT_FILE_BYTES = 2 * MB
EXCERPT_CHARS = 50_000
FIELD_CHARS = 100_000
URL_CHARS = 8_000
NESTING = 32
# A list inside a list takes two of these.
PROSE_NESTING = 16
HIGHEST_ROUND = 9_999
TEMPLATE_SECONDS = 10


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Unreadable(f"It is larger than the limit of {limit // MB} MB.", "Shorten or split it.")


def too_deep(line: int = 1) -> Unreadable:
    return Unreadable(f"Values are nested more than {NESTING} levels deep.", "Flatten them.", line)


def check_round(number: int | None) -> int | None:
    if number is not None and not 1 <= number <= HIGHEST_ROUND:
        raise InputError(f"There can be no round {number}. Give a round from 1 to {HIGHEST_ROUND}.")
    return number
