"""Problems that a study can have. The codes are stable: scripts may depend on them."""

from dataclasses import dataclass

ERRORS = frozenset(
    {
        "address-invalid",
        "citation-not-counting",
        "citation-unknown",
        "conflict-marker",
        "folder-mismatch",
        "id-collision",
        "invalid-value",
        "manual-footnote",
        "not-done",
        "orphan-evidence",
        "prose-malformed",
        "quote-mismatch",
        "snapshot-edited",
        "snapshot-missing",
        "symlink",
        "unreadable-file",
    }
)
WARNINGS = frozenset(
    {
        "contradicts-unknown",
        "counter-evidence-ignored",
        "evidence-missing",
        "figure-unsupported",
        "file-source-missing",
        "legacy-value",
        "link-unrecorded",
        "orphan-findings",
        "orphan-snapshot",
        "paragraph-uncited",
        "placeholder-url",
        "quotation-unsupported",
        "quote-context",
        "stray-file",
        "subquestion-count",
        "summary-length",
        "twin-stance",
        "unknown-key",
    }
)

# With one of these, any figure that `dr` printed could be wrong, so only `dr check` goes on.
UNREADABLE = frozenset(
    {"conflict-marker", "folder-mismatch", "id-collision", "invalid-value", "symlink", "unreadable-file"}
)


@dataclass(frozen=True)
class Problem:
    code: str
    severity: str
    file: str
    line: int
    message: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message} {self.remedy}"


def problem(code: str, file: str, message: str, remedy: str, line: int = 1) -> Problem:
    if code not in ERRORS and code not in WARNINGS:
        raise KeyError(code)
    return Problem(code, "error" if code in ERRORS else "warning", file, line, message, remedy)
