"""`logic2tf check`."""

import argparse

import logic2tf as lt
from logic2tf._cli.batch import add_specs
from logic2tf._cli.common import DONE, NO, UNKNOWN, Result, keywords

EXAMPLE = "logic2tf check 'G(a -> F b)' 'b(last)' --alphabet ab --all-lengths"


def add_length_flags(parser: argparse.ArgumentParser, default: str) -> None:
    add = parser.add_argument
    add("--max-length", type=int, metavar="N", help=f"only words up to this length (default: {default})")
    add("--all-lengths", action="store_true", default=None, help="words of every length")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_specs(parser, "A", "?")
    add = parser.add_argument
    add("other", metavar="B", nargs="?", help="another (default: the program that A compiles to)")
    add_length_flags(parser, "32")
    add("--implies", action="store_true", help="ask only whether B accepts all that A accepts")


def report(verdict: lt.Verdict) -> Result:
    return Result(
        str(verdict), verdict.to_json(), UNKNOWN if verdict.status == "unknown" else DONE if verdict else NO
    )


def execute(args: argparse.Namespace) -> Result:
    return report(lt.check(args.spec, args.other, **keywords(args, lt.check)))
