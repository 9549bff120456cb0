"""`logic2tf sample`."""

import argparse
import json
from pathlib import Path

import logic2tf as lt
from logic2tf._cli.common import SPEC_HELP, Result, common_options

EXAMPLE = "logic2tf sample 'G(a -> F b)' --alphabet abc --length 20 --count 4 --seed 0"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("spec", metavar="SPEC", help=SPEC_HELP)
    add("--length", type=int, required=True, metavar="N", help="the length of every word")
    add("--count", type=int, default=100, metavar="K", help="how many words (default: 100)")
    add("--seed", type=int, default=0, metavar="S", help="the same seed gives the same data (default: 0)")
    add("--labels", action="store_true", help="add a label for each position")
    add("-o", "--output", type=Path, metavar="FILE", help="write to this file")


def execute(args: argparse.Namespace) -> Result:
    options = common_options(args)
    examples = lt.sample(
        args.spec, length=args.length, count=args.count, seed=args.seed, labels=args.labels, **options
    )
    rows = [example.to_json() for example in examples]
    return Result(
        "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), {"examples": rows}
    ).saved(args.output)
