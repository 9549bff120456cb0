"""`logic2tf check`."""

import argparse

import logic2tf as lt
from logic2tf._cli.batch import add_specs
from logic2tf._cli.common import DONE, NO, UNKNOWN, Result, common_options

EXAMPLE = "logic2tf check 'G(a -> F b)' 'b(last)' --alphabet ab --all-lengths"


def add_length_flags(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--max-length", type=int, metavar="N", help=f"only words up to this length (default: {default})"
    )
    parser.add_argument("--all-lengths", action="store_true", default=None, help="words of every length")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_specs(parser, "A", "?")
    parser.add_argument(
        "other", metavar="B", nargs="?", help="another (default: the program that A compiles to)"
    )
    add_length_flags(parser, "32")
    parser.add_argument(
        "--implies", action="store_true", help="ask only whether B accepts all that A accepts"
    )


def report(verdict: lt.Verdict) -> Result:
    return Result(
        str(verdict), verdict.to_json(), UNKNOWN if verdict.status == "unknown" else DONE if verdict else NO
    )


def execute(args: argparse.Namespace) -> Result:
    lengths = {"max_length": args.max_length, "all_lengths": bool(args.all_lengths)}
    return report(lt.check(args.spec, args.other, implies=args.implies, **lengths, **common_options(args)))
