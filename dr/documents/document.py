"""What a fetched file says, and what it says about itself."""

from typing import Any, NamedTuple

from dr.model.item import SOURCE_DETAILS, ItemFields
from dr.model.states import Doubt
from dr.syntax import snapshots


class Document(NamedTuple):
    # As it will be saved, with the marks of `syntax.saved_text`.
    text: str
    title: str = ""
    authors: tuple[str, ...] = ()
    published: str = ""
    # Only one that the document declares as its own.
    doi: str = ""
    type: str = ""
    journal: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    publisher: str = ""
    isbn: str = ""
    doubt: Doubt = Doubt.NONE

    @property
    def name(self) -> str:
        return snapshots.name_of(self.text)

    def completed_by(self, other: "Document") -> "Document":
        """With the other's details wherever this has none."""
        return self._replace(**{name: getattr(other, name) for name in self._fields if not getattr(self, name)})

    def fill_in(self, item: ItemFields) -> dict[str, Any]:
        """The details that the item lacks and this document has."""
        details = {name: getattr(self, name) for name in SOURCE_DETAILS if name in self._fields}
        return {name: value for name, value in details.items() if value and not getattr(item, name)}
