"""What the single-file skill costs: import pydantic and validate a whole study from one JSON file."""

import sys
from pathlib import Path

from pydantic import BaseModel


class Source(BaseModel):
    url: str
    title: str = ""
    excerpt: str = ""
    relevance: float = 0.0
    fetched_at: str = ""


class Subquestion(BaseModel):
    id: str
    question: str
    target_sources: int
    sources: list[Source]


class Plan(BaseModel):
    question: str
    depth: str
    created_at: str
    rounds: int
    done: bool
    subquestions: list[Subquestion]


print(len(Plan.model_validate_json(Path(sys.argv[1]).read_bytes()).subquestions))
