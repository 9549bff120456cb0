"""`logic2tf run`."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import logic2tf as lt
from logic2tf._api.reading import resolve, wrap
from logic2tf._base.errors import InputError, shorten
from logic2tf._base.words import Word, positions
from logic2tf._cli.common import SPEC_HELP, Result, common_options
from logic2tf._parsing.specs import kind_of_file
from logic2tf._parsing.word_files import is_trace, read_words
from logic2tf._parsing.words import WordReader

EXAMPLE = "logic2tf run 'G(a -> F b)' abab aba --alphabet ab --trace"
_LONGEST_ECHOED = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", metavar="SPEC", help=SPEC_HELP)
    parser.add_argument(
        "word", metavar="WORD", nargs="*", help="abba, 'req ack', '{p,q}{}{p}' or a .csv trace"
    )
    parser.add_argument(
        "--words",
        type=Path,
        metavar="FILE",
        help="a word on each line (- for standard input), or a .csv trace",
    )
    parser.add_argument("--trace", action="store_true", help="show every line's values")
    parser.add_argument(
        "-O", dest="level", type=int, choices=(0, 1), default=1, help="-O0 traces the textbook translation"
    )
    parser.add_argument(
        "--show", metavar="NAME", help="for RASP: the sequence to print, in place of the last"
    )


def _batches(args: argparse.Namespace, reader: WordReader) -> Iterator[list[Word]]:
    yield [
        next(read_words(Path(text), reader))[0] if is_trace(text) else reader.read(text) for text in args.word
    ]
    if args.words is not None:
        yield from read_words(args.words, reader)


def _answer_line(word: Word, answer: tuple[bool, ...], is_row: bool) -> str:
    if is_row:
        return "".join(map("01".__getitem__, answer))
    echo = (
        shorten(str(word), _LONGEST_ECHOED) if len(word) <= _LONGEST_ECHOED else f"({len(word):,} positions)"
    )
    return f"{'accept' if answer[0] else 'reject'}  {echo}"


def _trace_text(trace: Any) -> str:
    from logic2tf._api.display import for_terminal

    return for_terminal(trace, sys.stdout)


def execute(args: argparse.Namespace) -> Result:
    if not args.word and args.words is None:
        raise InputError("give at least one WORD, or --words FILE")
    if args.spec == "-" == str(args.words):
        raise InputError("standard input can hold the specification or the words, not both")
    options = common_options(args)
    subject: Any
    if args.from_ is None and kind_of_file(Path(args.spec)) == "safetensors":
        subject = lt.load(args.spec, **options)
    else:
        subject = wrap(resolve(args.spec, options))
        if subject.kind == "rasp":
            from logic2tf._cli.run_rasp import run_rasp

            return run_rasp(subject, args)
    if args.show is not None:
        raise InputError("--show is for RASP programs; --trace shows every line of other programs")
    runner, results, count = subject._runner, [], 0
    traced = (
        lt.translate(subject, optimise=bool(args.level))
        if args.trace and isinstance(subject, lt.Formula)
        else subject
    )
    for words in _batches(args, runner.words):
        count += len(words)
        for word, answer in zip(words, runner.answers(words), strict=True):
            if args.json:
                value = {"row": list(answer)} if runner.at == "every" else {"accepted": answer[0]}
                results.append(
                    {"word": positions(word)}
                    | value
                    | ({"trace": dict(traced.trace(word))} if args.trace else {})
                )
                continue
            print(_answer_line(word, answer, runner.at == "every"))
            if args.trace:
                print(_trace_text(traced.trace(word)))
        sys.stdout.flush()
    if not count:
        raise InputError(f"{args.words} holds no words")
    return Result("", {"results": results})
