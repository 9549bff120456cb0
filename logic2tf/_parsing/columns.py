"""The columns of a table that hold no proposition, but say which case, activity or time a row has."""

import re
import unicodedata
from collections.abc import Iterable

from logic2tf._errors import note
from logic2tf._words.vocabulary import Vocabulary

ROLES = {
    "case": ("case:concept:name", "case_id", "case"),
    "activity": ("concept:name", "activity"),
    "time": ("time:timestamp", "timestamp", "complete_timestamp", "time"),
}
"""The usual headings of each, the XES standard's first."""


def fold(name: str) -> str:
    """What `Case ID`, `case_id` and `CaseId` have in common."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name)).casefold() or name


def role_columns(role: str, header: Iterable[str], vocabulary: Vocabulary) -> list[str]:
    """The headings that have a role, the best first. A name of the vocabulary keeps its own meaning."""
    usual = [fold(heading) for heading in ROLES[role]]
    found = [heading for heading in header if heading not in vocabulary.index and fold(heading) in usual]
    return sorted(found, key=lambda heading: usual.index(fold(heading)))


def role_column(role: str, header: Iterable[str], vocabulary: Vocabulary) -> str | None:
    found = role_columns(role, header, vocabulary)
    if len(found) > 1:
        note(f"the column '{found[0]}' gives each row's {role}; '{found[1]}' is ignored")
    return found[0] if found else None
