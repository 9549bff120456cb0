"""`logic2tf export`."""

import argparse
from pathlib import Path

from logic2tf._api.transformer import FORMATS, export, summary
from logic2tf._cli.common import SPEC_HELP, Result, common_options
from logic2tf._transformer.exports import map_path

EXAMPLE = "logic2tf export 'G(a -> F b)' --alphabet ab --format gpt2 --max-length 256 -o response"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("spec", metavar="SPEC", help=SPEC_HELP)
    add("--format", required=True, metavar="FORMAT", help=", ".join(FORMATS))
    add(
        "-o", "--output", required=True, metavar="PATH", help="a .safetensors file, an .onnx file or a folder"
    )
    add(
        "--max-length",
        type=int,
        metavar="N",
        help="the longest word; needed for gpt2, and for predicates that must be tabulated",
    )
    add(
        "--mask",
        default="any",
        metavar="M",
        help="the attention allowed, as for translate; gpt2 always has future",
    )
    add("--periodic", action="store_true", help="allow predicates such as i %% 2 == 0 where they are needed")


def execute(args: argparse.Namespace) -> Result:
    circuit = export(
        args.spec,
        args.output,
        format=args.format,
        max_length=args.max_length,
        mask=args.mask,
        periodic=args.periodic,
        **common_options(args),
    )
    facts, tested = circuit["model"], circuit["tested"]
    beside = map_path(Path(args.output), args.format == "gpt2")
    text = (
        f"wrote {args.output} and the map {beside}\n{summary(facts)}\n"
        f"tested on {tested['words']:,} words of up to {tested['longest']:,} positions"
    )
    return Result(text, {"path": args.output, "map": str(beside), **facts, "tested": tested})
