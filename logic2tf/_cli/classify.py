"""`logic2tf classify`."""

import argparse

import logic2tf as lt
from logic2tf._cli.batch import add_specs
from logic2tf._cli.common import DONE, UNKNOWN, Result, add_eos_flag, keywords

EXAMPLE = "logic2tf classify 're:(ab)+'"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_specs(parser)
    add_eos_flag(parser)


def execute(args: argparse.Namespace) -> Result:
    result = lt.classify(args.spec, **keywords(args, lt.classify))
    return Result(str(result), result.to_json(), UNKNOWN if result._ran_out else DONE)
