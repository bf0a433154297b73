"""Multi-round, cited research as plain files in git.

The names here are the public API; docs/python.md describes it. They load on first use, to keep start-up short.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dr.base.errors import DrError, InputError, StudyError

if TYPE_CHECKING:
    from dr.api.checking import check, find_studies
    from dr.api.compiling import compile_report, render
    from dr.api.curating import accept, reject, snapshot
    from dr.api.exporting import export
    from dr.api.history import log, trace
    from dr.api.importing import import_leads
    from dr.api.overview import fetches, status
    from dr.api.planning import add_subquestion, edit_subquestion, plan, remove_subquestion
    from dr.api.publishing import compile_site
    from dr.api.recording import add, record
    from dr.api.reviewing import diff, diff_all
    from dr.api.setup import setup_github, setup_gitlab, setup_pre_commit, setup_skill
    from dr.api.writing import evidence, read_findings, write_findings
    from dr.exports.schemas import schema
    from dr.workspace.editing import commit

__version__ = "0.1.0"
__all__ = [
    "DrError", "InputError", "StudyError", "accept", "add", "add_subquestion", "check", "commit", "compile_report",
    "compile_site", "diff", "diff_all",
    "edit_subquestion", "evidence", "export", "fetches", "find_studies", "import_leads", "log",
    "plan", "read_findings", "record", "reject", "remove_subquestion", "render", "schema", "setup_github",
    "setup_gitlab", "setup_pre_commit", "setup_skill", "snapshot", "status", "trace", "write_findings",
]  # fmt: skip

_MODULES = {
    "checking": "check find_studies",
    "compiling": "compile_report render",
    "curating": "accept reject snapshot",
    "editing": "commit",
    "exporting": "export",
    "history": "log trace",
    "importing": "import_leads",
    "overview": "fetches status",
    "planning": "add_subquestion edit_subquestion plan remove_subquestion",
    "publishing": "compile_site",
    "recording": "add record",
    "reviewing": "diff diff_all",
    "schemas": "schema",
    "setup": "setup_github setup_gitlab setup_pre_commit setup_skill",
    "writing": "evidence read_findings write_findings",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _MODULES.items():
            if name in names.split():
                return getattr(
                    import_module(
                        {"editing": "dr.workspace.editing", "schemas": "dr.exports.schemas"}.get(
                            module, f"dr.api.{module}"
                        )
                    ),
                    name,
                )
        raise AttributeError(f"module 'dr' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
