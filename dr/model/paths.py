"""Where a study keeps each file. Paths are relative to the study's folder and use forward slashes."""


def evidence_path(subquestion_id: str, id: str) -> str:
    return f"evidence/{subquestion_id}/{id}.md"


def snapshot_path(name: str) -> str:
    return f"sources/{name}.txt"


def findings_path(name: str) -> str:
    return f"findings/{name}.md"


def stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]
