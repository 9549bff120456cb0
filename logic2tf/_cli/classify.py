"""`logic2tf classify`."""

import argparse

import logic2tf as lt
from logic2tf._cli.batch import add_specs
from logic2tf._cli.common import DONE, UNKNOWN, Result, common_options

EXAMPLE = "logic2tf classify 're:(ab)+'"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_specs(parser)


def execute(args: argparse.Namespace) -> Result:
    result = lt.classify(args.spec, **common_options(args))
    return Result(str(result), result.to_json(), UNKNOWN if result._ran_out else DONE)
