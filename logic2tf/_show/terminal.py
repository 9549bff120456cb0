"""A trace as a table of text."""

from logic2tf._base.words import Word, symbols
from logic2tf._brasp.program import Brasp, Evaluation, signal_name


def trace_table(
    program: Brasp, word: Word, evaluation: Evaluation, colour: bool = False, width: int | None = None
) -> str:
    rows = [("i", [str(i) for i in range(len(word))]), ("word", symbols(word))]
    rows += [(signal_name(signal), ["01"[value] for value in row]) for signal, row in evaluation.rows.items()]
    margin = max(len(name) for name, _ in rows)
    widths = [max(len(cells[i]) for _, cells in rows) for i in range(len(word))]
    return "\n".join(f"{name:<{margin}}  " + " ".join(map(str.rjust, cells, widths)) for name, cells in rows)
