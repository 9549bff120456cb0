"""`logic2tf sample`."""

import argparse
import json
from pathlib import Path

import logic2tf as lt
from logic2tf._cli.common import SPEC_HELP, Result, keywords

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
    rows = [example.to_json() for example in lt.sample(args.spec, **keywords(args, lt.sample))]
    text = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return Result(text, {"examples": rows}).saved(args.output)
