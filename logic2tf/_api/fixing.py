"""`fix`."""

from dataclasses import dataclass, field
from typing import Any, Unpack

from logic2tf._api.objects import Displayed
from logic2tf._api.options import Common, limits_of
from logic2tf._api.reading import SpecLike, resolve
from logic2tf._errors import InputError
from logic2tf._parsing.urasp_restrictions import Position, read_restriction, restriction_text
from logic2tf._verify.fixing import fewest_letters
from logic2tf._words.vocabulary import Vocabulary


@dataclass(frozen=True, repr=False)
class Fixing(Displayed):
    """An extension of a restriction under which all words get the same verdict."""

    accepted: bool
    """That verdict."""
    positions: tuple[int, ...]
    """The wildcards that were fixed. No fewer would do, for either verdict."""
    _letters: tuple[Position, ...]
    _vocabulary: Vocabulary = field(compare=False)

    @property
    def count(self) -> int:
        return len(self.positions)

    @property
    def restriction(self) -> str:
        """The extended restriction, spelled as `fix` reads it."""
        return restriction_text(self._vocabulary, self._letters)

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        order = self._vocabulary.index.__getitem__
        return {
            "count": self.count,
            "accepted": self.accepted,
            "positions": list(self.positions),
            "restriction": [None if atoms is None else sorted(atoms, key=order) for atoms in self._letters],
        }

    def __repr__(self) -> str:
        verdict = f"every completion over {self._vocabulary} is {'accepted' if self.accepted else 'rejected'}"
        heading = f"{self.count} further letter{'s' * (self.count != 1)}: {self.restriction}"
        return f"{heading}\n{verdict}" + "; no fewer letters fix membership" * bool(self.count)


def fix(spec: SpecLike, restriction: object, **options: Unpack[Common]) -> Fixing:
    """The fewest wildcards of a restriction such as `a??b?` to fix, so that membership is settled."""
    with limits_of(options):
        source = resolve(spec, options)
        if source.kind == "rasp":
            raise InputError(
                "a RASP program computes sequences, not a language, so it has no membership to fix"
            )
        if source.at == "every":
            raise InputError("membership is for a language, not a row; give --at first or --at last")
        for predicate in source.predicates:
            if predicate.uninterpreted:
                raise InputError(
                    f"the predicate '{predicate.name}' is uninterpreted, so no letters settle its value; "
                    f"define it, as in --predicate '{predicate.name} := i % 2 == 0'"
                )
        given = read_restriction(source.vocabulary, restriction)
        letters, accepted, _ = fewest_letters(source, given)
        added = tuple(i for i, atoms in enumerate(letters) if atoms != given[i])
        return Fixing(accepted, added, tuple(letters), source.vocabulary)
