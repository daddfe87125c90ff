"""The `rulepath` command: its streams, errors and exit status."""

from __future__ import annotations

import errno
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial

from rulepath.errors import IN_COMMAND, OUT_OF_MEMORY, InputError, LimitError
from rulepath.quick_typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from argparse import ArgumentParser

BAD_INPUT, LIMIT_REACHED = 2, 3
_INTERRUPTED, _CLOSED_PIPE = 130, 141  # as a shell reports SIGINT and SIGPIPE


def script() -> NoReturn:
    """What the installed command runs."""
    status = main()
    if _only_asks_a_judge(sys.argv[1:]):
        # It leaves nothing open, and taking Python apart would be a tenth of its time.
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if argv is None:
        gc.disable()  # importing makes many objects and no garbage
    _reopen_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    outer = IN_COMMAND.set(True)
    try:
        run = _command(words)
        if argv is None:
            gc.freeze()  # spares later collections a walk through every module
            gc.enable()
        status = run()
        sys.stdout.flush()
    except InputError as error:
        return _fail(str(error), BAD_INPUT)
    except LimitError as error:
        return _fail(str(error), LIMIT_REACHED)
    except MemoryError:
        return _fail(OUT_OF_MEMORY, LIMIT_REACHED)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        # Python flushes again at exit, and would report the same failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Windows calls a write to a closed pipe an invalid argument.
        invalid_write = (
            sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
        )
        if isinstance(error, BrokenPipeError) or invalid_write:
            return _CLOSED_PIPE
        return _fail(f"{error.filename or 'standard output'}: {error.strerror}", BAD_INPUT)
    finally:
        IN_COMMAND.reset(outer)
    return status


def build_parser(commands: Sequence[str] | None = None) -> ArgumentParser:
    """The parser, with the flags of those commands, or of all."""
    from rulepath.cli import parser

    return parser.build_parser(tuple(parser.COMMANDS) if commands is None else commands)


def _command(words: Sequence[str]) -> Callable[[], int]:
    if _only_asks_a_judge(words):
        from rulepath.cli.judge_answer import print_answer

        return partial(print_answer, *words[1:])
    from rulepath.cli.parser import parse

    args = parse(words)
    return partial(args.run, args)


def _only_asks_a_judge(words: Sequence[str]) -> bool:
    """Whether they are `judge PROBLEM [FILE]`, which races C and so does without a parser."""
    if not (2 <= len(words) <= 3 and words[0] == "judge"):
        return False
    return words[1].isalnum() and not words[-1].startswith("-")


def _reopen_closed_streams() -> None:
    """After `>&-`, the next file opened would take that stream's number and get its output."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
            os.set_inheritable(getattr(sys, name).fileno(), True)


def _fail(message: str, status: int) -> int:
    one_line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message)
    print(f"rulepath: {one_line}", file=sys.stderr)
    return status
