"""Bounds on least depth, beside the default translation. It fails if a bound contradicts a recorded one."""

import time

import logic2tf as lt
from tests.support.corpus import SENTENCES
from tests.support.lookalikes import check_pairs


def _row(mask: str) -> str:
    lower = upper = default = slowest = 0
    rows, gaps = [row for row in SENTENCES if "depth_at_least" in row], []
    for row in rows:
        spec, start = lt.parse(row["formula"], alphabet=row["alphabet"]), time.process_time()
        found = lt.depth(spec, mask=mask)
        slowest = max(slowest, time.process_time() - start)
        check_pairs(found.to_json(), mask, spec.accepts)
        if found.lower > row["depth_at_most"][mask] or found.upper < row["depth_at_least"][mask]:
            raise SystemExit(f"the bounds for {row['id']} contradict the recorded ones")
        lower, upper = lower + found.lower, upper + found.upper
        default += lt.translate(spec, mask=mask).depth
        if found.lower < found.upper:
            gaps.append(f"`{row['id']}`: {found.lower} to {found.upper}")
    met = f"{len(rows) - len(gaps)} of {len(rows)}"
    return f"| `{mask}` | {met} | {lower} | {upper} | {default} | {slowest:.0f} s | {'; '.join(gaps)} |"


def depth(setting: object) -> str:
    header = "| Mask | Bounds meet | Lower bounds | `-O2` | Default | Slowest | Open |"
    return "\n".join([header, "| --- " * 7 + "|", _row("any"), _row("future")])
