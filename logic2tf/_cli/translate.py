"""`logic2tf translate`."""

import argparse
import sys
from pathlib import Path

import logic2tf as lt
from logic2tf._api.translating import OUTPUTS
from logic2tf._cli.batch import add_specs
from logic2tf._cli.common import Result, common_options

EXAMPLE = "logic2tf translate 'G(a -> F b)' --alphabet ab --mask future --verify 32"
_EXTENSIONS = {
    ".ltl": "ltl", ".ltlf": "ltl", ".pltl": "ltl", ".fo": "fo", ".att": "dfa", ".dot": "dot", ".gv": "dot",
    ".tex": "latex", ".urasp": "urasp", ".rasp": "rasp", ".aag": "aiger",
}  # fmt: skip


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_specs(parser)
    add("-o", "--output", type=Path, metavar="FILE", help="write to this file")
    add(
        "--to",
        metavar="KIND",
        help=f"{', '.join(OUTPUTS)} (default: brasp, or what the extension of -o says)",
    )
    add("--mask", default="any", metavar="M", help="the attention allowed: any, both, future, past or none")
    add("--tie", metavar="T", help="with --mask future or past: only leftmost, or only rightmost")
    add("--non-strict", action="store_true", help="with --mask future or past: only j<=i, or only j>=i")
    add("--periodic", action="store_true", help="allow predicates such as i %% 2 == 0 where they are needed")
    add("--verify", type=int, metavar="N", help="check the result with z3 on all words up to length N")
    add("-O", dest="level", type=int, choices=(0, 1), default=1, help="-O0 gives the textbook translation")
    add(
        "--construction",
        metavar="NAMES",
        help="with --to urasp: the survey's constructions to apply, in order",
    )
    add("--length", type=int, metavar="N", help="for a circuit: the length of the words")


def _output_kind(args: argparse.Namespace) -> str:
    by_extension = _EXTENSIONS.get(args.output.suffix.lower(), "brasp") if args.output else "brasp"
    return by_extension if args.to is None or (args.to, by_extension) == ("dfa", "dot") else str(args.to)


def execute(args: argparse.Namespace) -> Result:
    to = _output_kind(args)
    result = lt.translate(
        args.spec,
        to=to,
        mask=args.mask,
        tie=args.tie,
        non_strict=args.non_strict,
        periodic=args.periodic,
        optimise=bool(args.level),
        verify=args.verify,
        construction=args.construction,
        length=args.length,
        **common_options(args),
    )
    text = str(result)
    data = {"to": to, "text": text, "verified_to": args.verify}
    if isinstance(result, lt.Program):
        data |= {"depth": result.depth, "heads": result.heads, "lines": len(result.names), "at": result.at}
    elif args.verify is not None:  # a program carries its verdict as a comment
        print(f"verified on all words of length 1 to {args.verify}", file=sys.stderr)
    return Result(text, data, exact=to == "simulator" and not sys.stdout.isatty()).saved(args.output)
