"""The benchmarks. Each gives a Markdown table, and fails if two tools give different answers."""

import compileall
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from benchmarks.counting import counting
from benchmarks.depth import depth
from benchmarks.everyday import other_rows, window_rows
from benchmarks.families import FAMILIES
from benchmarks.faults import planted_faults
from benchmarks.learning import learning
from benchmarks.measure import Measurement, run, task
from benchmarks.peers import Peers, for_spot, mona_check
from benchmarks.rasp_weights import rasp_weights
from benchmarks.sampling import sampling_rows
from benchmarks.start_up import start_up_rows
from tests.support import generate

_SIZES = (4, 8, 12, 16, 20, 200)
_ROOT = Path(__file__).resolve().parents[1]
_FLIP_FLOP = "re:(w0(i[01]|r0)*|w1(i[01]|r1)*)+"
_SENTENCES = _ROOT / "tests" / "data" / "fo.jsonl"
_WARMING = ["G(a -> F b) & a & F !b", "G(a -> F b) & F a & G !b"]
_LTL_FILES = ("black_finite", "black_past", "finite_synthesis", "nl2spec")


@dataclass
class Setting:
    peers: Peers
    corpus: Path | None
    curves: dict[str, dict[str, list[tuple[int, float]]]] = field(default_factory=dict)
    """For the plot: by family and tool, the sizes that were decided and their seconds."""


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(
        "| " + " | ".join(map(str, row)) + " |" for row in [header, ["---"] * len(header), *rows]
    )


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def _agree(what: str, *answers: object) -> None:
    if len({answer for answer in answers if answer is not None}) > 1:
        raise SystemExit(f"the answers differ on {what}: {answers}")


def _cost(done: Measurement) -> str:
    return "no answer" if done.answer is None else f"{done.seconds:.2f} s, {done.megabytes:.0f} MB"


def _operands(name: str, formulas: list[tuple[str, dict[str, Any]]], mask: str) -> list[object]:
    def total(optimise: bool) -> int:
        asked = [(text, options | {"mask": mask, "optimise": optimise}) for text, options in formulas]
        return sum(each[3] for each in task("translate", 600, formulas=asked).answer)

    ours, textbook = total(True), total(False)
    return [f"{name}, `--mask {mask}`", ours, textbook, f"{ours / textbook:.2f}"]


def programs(setting: Setting) -> str:
    rows = [row for row in _rows(_SENTENCES) if "cascade_depth" in row]
    found = task(
        "translate", 600, formulas=[(row["formula"], {"alphabet": row["alphabet"]}) for row in rows]
    ).answer
    separated = [(row, ours) for row, ours in zip(rows, found, strict=True) if row["separation_operators"]]
    pairs = {
        f"total depth of {len(rows)} sentences, against a plain cascade": (
            sum(ours[1] for ours in found),
            sum(row["cascade_depth"] for row in rows),
        ),
        f"total depth of {len(separated)}, against separation": (
            sum(ours[1] for _, ours in separated),
            sum(row["separation_depth"] for row, _ in separated),
        ),
        f"total heads of {len(separated)}, against separation's operators": (
            sum(ours[2] for _, ours in separated),
            sum(row["separation_operators"] for row, _ in separated),
        ),
    }
    deeper = sum(ours[1] > row["cascade_depth"] for row, ours in zip(rows, found, strict=True))
    table = _table(
        ["Measure", "logic2tf", "Recorded baseline", "Ratio"],
        ([name, a, b, f"{a / b:.2f}"] for name, (a, b) in pairs.items()),
    )
    sentences = [(row["formula"], {"alphabet": row["alphabet"]}) for row in rows]
    lengths = _table(
        ["Operands", "Default", "With `-O0`", "Ratio"],
        [
            _operands(f"{len(rows)} sentences", sentences, "any"),
            _operands(f"{len(rows)} sentences", sentences, "future"),
            _operands("the flip-flop language", [(_FLIP_FLOP, {})], "future"),
        ],
    )
    return f"{table}\n\nSentences deeper than their plain cascade: {deeper}.\n\n{lengths}"


def _cold_and_warm(name: str, python: str, formulas: list[Any]) -> tuple[list[Measurement], list[float]]:
    """Each formula as the first call of a process; then those that were decided, one after another in one."""
    cold = [task(name, 10, python, formula=formula) for formula in formulas]
    decided = [formula for formula, done in zip(formulas, cold, strict=True) if done.answer is not None]
    warm = task("warm", 600, python, task=name, formulas=decided, warming=_WARMING).answer
    return cold, warm + [10] * (len(formulas) - len(decided))


def satisfiability(setting: Setting) -> str:
    if setting.corpus is None:
        return "Needs `--corpus`."
    rows = _rows(setting.corpus / "black_finite.jsonl")
    formulas = [row["formula"] for row in rows]
    results = {"logic2tf": _cold_and_warm("sat", sys.executable, formulas)}
    if setting.peers.spot:
        results["Spot"] = _cold_and_warm("spot_sat", setting.peers.spot, list(map(for_spot, formulas)))
    for row, *answers in zip(rows, *(cold for cold, _ in results.values()), strict=True):
        _agree(row["id"], row["expected"].lower(), *(done.answer for done in answers))

    def summary(tool: str, cold: list[Measurement], warm: list[float]) -> list[object]:
        times = [done.seconds for done in cold]
        return [
            tool,
            sum(done.answer is not None for done in cold),
            f"{1000 * median(times):.1f} ms",
            f"{sum(times):.0f} s",
            f"{1000 * median(warm):.1f} ms",
            f"{sum(warm):.1f} s",
            f"{max(done.megabytes for done in cold):.0f} MB",
        ]

    figures = ["Cold median", "Cold total", "Warm median", "Warm total", "Peak memory"]
    return _table(
        ["Tool", f"Decided of {len(rows)}", *figures],
        (summary(tool, *runs) for tool, runs in results.items()),
    )


def _checkers(peers: Peers) -> dict[str, Callable[[str, str], Measurement]]:
    def spot(first: str, second: str) -> Measurement:
        texts = {"first": for_spot(first), "second": for_spot(second)}
        return (
            Measurement(None, 0, 0)
            if None in texts.values()
            else task("spot_check", 20, peers.spot or "", **texts)
        )

    checkers = {"logic2tf": lambda first, second: task("check", 20, first=first, second=second)}
    return (
        checkers
        | ({"Spot": spot} if peers.spot else {})
        | ({"MONA": lambda a, b: mona_check(a, b, 20)} if peers.mona else {})
    )


def equivalence(setting: Setting) -> str:
    checkers, rows = _checkers(setting.peers), []
    for name, family in FAMILIES.items():
        runs: dict[str, dict[int, Measurement]] = {tool: {} for tool in checkers}
        for tool, check in checkers.items():
            for n in _SIZES:
                done = check(*family(n, False))
                _agree(f"{name} at {n}", "equivalent", done.answer)
                if done.answer is None:
                    break
                runs[tool][n] = done
            _agree(f"{name}, changed", "different", check(*family(_SIZES[0], True)).answer)
        setting.curves[name] = {
            tool: [(n, done.seconds) for n, done in known.items()] for tool, known in runs.items()
        }
        ours = runs.pop("logic2tf")
        changed, larger = (checkers["logic2tf"](*family(*size)) for size in ((200, True), (2000, False)))
        _agree(f"{name} at 200, changed", "different", changed.answer)
        reach = [
            f"n = {max(known)}, {known[max(known)].seconds / ours[max(known)].seconds:.1f}×" if known else "-"
            for known in runs.values()
        ]
        growth = (
            f"{larger.seconds / ours[200].seconds:.0f}×" if larger.answer and 200 in ours else "no answer"
        )
        rows.append([name, _cost(ours.get(200, Measurement(None, 0, 0))), _cost(changed), growth, *reach])
    peers = [f"{tool}: largest n, and its time over ours" for tool in list(checkers)[1:]]
    return _table(["Family", "n = 200", "One part changed", "Growth to n = 2,000", *peers], rows)


def bounded(setting: Setting) -> str:
    formulas = [generate.ltl(Random(seed), list("abcde"), 50) for seed in range(21)]
    three = [row for row in _rows(_SENTENCES) if " z" in row["formula"] and " u" not in row["formula"]]
    groups = {
        f"{len(formulas)} random formulas of 50 operators, to length 64": [
            task("bounded", 60, formula=text, length=64) for text in formulas
        ],
        f"{len(three)} sentences with three variables, to length 32": [
            task("bounded", 60, formula=row["formula"], length=32, alphabet=row["alphabet"]) for row in three
        ],
    }
    rows = []
    for name, runs in groups.items():
        _agree(name, "equivalent", *(done.answer for done in runs))
        times = [done.seconds for done in runs]
        rows.append(
            [
                name,
                sum(done.answer is not None for done in runs),
                f"{median(times):.2f} s",
                f"{max(times):.1f} s",
                f"{max(done.megabytes for done in runs):.0f} MB",
            ]
        )
    return _table(["Against the optimised program", "Decided", "Median", "Longest", "Peak memory"], rows)


def running(setting: Setting) -> str:
    formula = "(a | Y c) S (d & Y(b S c)) | O(a & Y Y b) & H(d -> O Y a)"
    pattern = (
        "(({a} or (pre {c})) since ({d} and (pre ({b} since {c}))))"
        " or ((once ({a} and (pre (pre {b})))) and (historically ({d} -> (once (pre {a})))))"
    )
    ours, larger = (task("run", 600, formula=formula, length=length) for length in (10**7, 10**8))
    rows = [
        [
            "logic2tf",
            f"{ours.seconds:.3f} s",
            "1",
            f"{ours.answer[1]:.0f} MB",
            f"{larger.seconds / ours.seconds:.0f}×",
        ]
    ]
    if setting.peers.reelay:
        theirs = task("reelay_run", 600, formula=pattern, length=10**7)
        _agree("the long word", ours.answer[0], theirs.answer[0])
        rows.append(["Reelay", f"{theirs.seconds:.1f} s", f"{theirs.seconds / ours.seconds:.0f}", "-", "-"])
    return _table(["Tool", "10⁷ positions", "Ratio", "Memory beyond the input", "Growth to 10⁸"], rows)


def _whole_processes(*commands: list[str]) -> list[float]:
    """The median seconds of each. They take turns, so that a slow spell of the machine falls on all."""
    rounds = [[run([sys.executable, *command], 60) for command in commands] for _ in range(21)]
    if any(done.answer is None for runs in rounds for done in runs):
        raise SystemExit(f"one of these failed: {commands}")
    return [median(done.seconds for done in runs) for runs in zip(*rounds, strict=True)]


def _small_formula(text: str, peers: Peers) -> list[str]:
    command = ["-m", "logic2tf", "translate", text]
    if not peers.ltlf2dfa:
        return [f"`{text}`, whole process", f"{_whole_processes(command)[0]:.2f} s"]
    script = f"from ltlf2dfa.parser.ltlf import LTLfParser; print(LTLfParser()({text!r}).to_dfa())"
    ours, theirs = _whole_processes(command, ["-c", script])
    return [f"`{text}`, whole process", f"{ours:.2f} s; {ours / theirs:.2f} of LTLf2DFA's time"]


def translation(setting: Setting) -> str:
    # pip compiled the peer to bytecode, but does not do so for an editable install.
    compileall.compile_dir(_ROOT / "logic2tf", quiet=1)
    rows = [_small_formula(text, setting.peers) for text in ("a U b", "G(a -> F(b))")]
    if setting.corpus is not None:
        corpus = [row for name in _LTL_FILES for row in _rows(setting.corpus / f"{name}.jsonl")]
        times = [
            each[0]
            for each in task(
                "translate", 3600, formulas=[(row["formula"], {"dialect": row["dialect"]}) for row in corpus]
            ).answer
        ]
        rows.append(
            [
                f"{len(corpus)} published LTL formulas",
                f"median {median(times):.3f} s, longest {max(times):.2f} s",
            ]
        )
    names = [f"p{k}" for k in range(50)]
    base, tenfold = (
        task("translate", 600, formulas=[(generate.ltl(Random(0), names, size), {})])
        for size in (10_000, 100_000)
    )
    rows += [
        ["10,000 random operators", _cost(base)],
        ["100,000", f"{_cost(tenfold)}; {tenfold.seconds / base.seconds:.1f} times as long"],
    ]
    return _table(["Translation", "Result"], rows)


def start_up(_: Setting) -> str:
    return _table(["Command", "Beside", "Ours", "Plain Python", "Ratio"], start_up_rows())


def sampling(_: Setting) -> str:
    return _table(["Data set", "Result"], sampling_rows())


def audits(_: Setting) -> str:
    return _table(["Fault", "Models", "Found by `audit`", "Found by uniform sampling"], planted_faults())


def everyday(setting: Setting) -> str:
    header, *rows = window_rows()
    return f"{_table(header, rows)}\n\n{_table(['Command', 'Result'], other_rows(setting.corpus))}"


SUITES = {
    suite.__name__: suite
    for suite in (
        programs,
        depth,
        satisfiability,
        equivalence,
        bounded,
        everyday,
        running,
        translation,
        start_up,
        rasp_weights,
        sampling,
        audits,
        learning,
        counting,
    )
}
