"""A beam search that adds one attention line at a time, and then looks for a short answer over the lines.

The lines' values at the last position sort the words into cells. A program is promising if it is short and its
cells nearly tell the labels: the measure is the length of a code for both (minimum description length).
"""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from logic2tf._brasp.evaluate import Batch
from logic2tf._brasp.vectors import AttentionRule, heads_in
from logic2tf._budget import Meter
from logic2tf._depth.examples import Example
from logic2tf._learn.lines import Lines, PendingLine, Vector, distinct
from logic2tf._optimise.separate import Operand, separating
from logic2tf._terms.boolean import not_
from logic2tf._terms.terms import Term
from logic2tf._words import bits

_NATS_FOR_AN_OPERAND = 1.5
_MOST_ATOMS_PAIRED = 8
_MOST_ALIKE = 2
_ANSWER, _ANSWER_FOR_A_LINE = 6, 2
"""The operands that an answer may have. Longer ones would memorise the words."""


@cache
def _code_length(accepted: int, rejected: int) -> float:
    """Of one cell's labels, in nats, by the Krichevsky-Trofimov estimator."""
    half = math.lgamma(accepted + 0.5) + math.lgamma(rejected + 0.5)
    return math.lgamma(accepted + rejected + 1) + math.log(math.pi) - half


class _Program(NamedTuple):
    lines: tuple[Vector, ...]
    cells: tuple[tuple[int, int], ...]
    """The accepted and the rejected words of each cell that has both, as bits at their last positions."""
    paid: float
    """The code length of the lines, and of the cells that have one label."""


class Beam:
    def __init__(self, examples: Sequence[Example], atoms: Sequence[Term], rules: Collection[AttentionRule]):
        batch = Batch.of([word for word, _ in examples])
        self._meter = Meter("searching for a program")
        self._lines, self._ones = Lines(batch, rules, self._meter), batch.ones
        self._accepted = bits.from_members(batch.offsets[k + 1] - 1 for k, e in enumerate(examples) if e[1])
        self._rejected = batch.lasts ^ self._accepted
        self._work = 1 + batch.size // 4000
        rows = batch.run(atoms)
        self._atoms = [Vector(term, rows[term]) for term in atoms]
        self._start = _Program((), ((self._accepted, self._rejected),), 0)
        alone = {vector: self._lines.on_one(vector) for vector in self._atoms}
        telling = sorted(alone, key=lambda v: min(self._length(self._start, line.row) for line in alone[v]))
        self._paired = [vector for vector in alone if vector in telling[:_MOST_ATOMS_PAIRED]]
        singles = [line for lines in alone.values() for line in lines]
        self._on_atoms = distinct(singles + self._lines.on_pairs(self._paired))
        self._on_line, self._on_lines = cache(self._reading), cache(self._lines.on_two)

    def _reading(self, line: Vector) -> list[PendingLine]:
        with_atoms = [each for atom in self._paired for each in self._lines.on_two(atom, line)]
        return distinct(self._lines.on_one(line) + with_atoms)

    def _length(self, program: _Program, row: int) -> float:
        """The code length if the cells are split by a row."""
        self._meter.tick(2 * self._work * len(program.cells))
        total = program.paid
        for accepted, rejected in program.cells:
            yes, no = accepted & row, rejected & row
            total += _code_length(yes.bit_count(), no.bit_count())
            total += _code_length((accepted ^ yes).bit_count(), (rejected ^ no).bit_count())
        return total

    def _split(self, program: _Program, row: int) -> _Program:
        cells = [(yes & side, no & side) for yes, no in program.cells for side in (row, ~row)]
        settled = sum(_code_length(yes.bit_count(), no.bit_count()) for yes, no in cells if not (yes and no))
        return _Program(program.lines, tuple(filter(all, cells)), program.paid + settled)

    def _with_atoms(self, program: _Program) -> _Program:
        """The cells split also by the atoms at the last position, where that is worth it."""
        for vector in self._paired:
            if self._length(program, vector.row) + _NATS_FOR_AN_OPERAND < self._length(program, 0):
                program = self._split(program, vector.row)
        return program

    def _extensions(self, program: _Program) -> Iterator[tuple[float, PendingLine]]:
        candidates = [*self._on_atoms, *(each for line in program.lines for each in self._on_line(line))]
        candidates += [
            each for line in program.lines[:-1] for each in self._on_lines(line, program.lines[-1])
        ]
        self._meter.tick(self._work * len(candidates))
        undecided = sum(accepted | rejected for accepted, rejected in program.cells)
        length = cache(lambda row: self._length(program, row))
        for line in candidates:
            yield length(line.row & undecided) + _NATS_FOR_AN_OPERAND * line.size, line

    def _next(self, programs: Sequence[_Program], width: int) -> list[_Program]:
        """The best programs with one more line. Only a few may have the same cells, to keep the beam varied."""
        scored = [(length, line, each) for each in programs for length, line in self._extensions(each)]
        kept: dict[frozenset[int], _Program] = {}
        alike = Counter[object]()
        for _, line, program in sorted(scored, key=lambda entry: entry[0]):
            rows = frozenset([line.row, *(vector.row for vector in program.lines)])
            if rows in kept or len(rows) == len(program.lines):
                continue
            self._meter.tick(10 * self._work)
            _, cells, paid = self._split(program, line.row)
            alike[frozenset(cells)] += 1
            if alike[frozenset(cells)] <= (_MOST_ALIKE if cells else width):
                lines = (*program.lines, self._lines.vector(line))
                kept[rows] = self._with_atoms(_Program(lines, cells, paid + _NATS_FOR_AN_OPERAND * line.size))
                if len(kept) == width:
                    break
        return list(kept.values())

    def _answer(self, program: _Program) -> Term | None:
        """A short expression over the atoms and the lines that is right on all the words."""
        cells = program.cells
        for vector in self._atoms:
            cells = self._split(_Program((), cells, 0), vector.row).cells
        if cells:
            return None
        operands = [
            Operand(term, row, 1)
            for vector in [*self._atoms, *program.lines]
            for term, row in ((vector.term, vector.row), (not_(vector.term), vector.row ^ self._ones))
        ]
        most = _ANSWER + _ANSWER_FOR_A_LINE * len(program.lines)
        return separating(operands, self._accepted, self._rejected, most, self._meter)

    def levels(self, width: int) -> Iterator[list[Term]]:
        """For 0, 1, 2, ... lines, the vectors found that are right on all the words."""
        programs = [self._with_atoms(self._start)]
        while programs:
            yield sorted(filter(None, map(self._answer, programs)), key=lambda root: len(heads_in(root)))
            programs = self._next([program for program in programs if program.cells], width)
