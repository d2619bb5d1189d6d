"""Runs a command. Whatever goes wrong gets one line, and nothing slow is imported until Ctrl-C is in hand.

Each command is a module, imported only when it is run, so that `read` needs nothing but numpy and OpenCV.
"""

import importlib
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

INTERRUPTED = 130
OPENCV_NO_MEMORY = -4


def _prepare_streams() -> None:
    """A closed stream is given to the null device, or the next file to be opened would take its number."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))
            os.set_inheritable(getattr(sys, name).fileno(), True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@contextmanager
def _starting() -> Iterator[None]:
    """Libraries turn an interrupted import into errors of their own. Nothing is open yet, so Ctrl-C simply ends it."""
    before = signal.getsignal(signal.SIGINT)
    with suppress(ValueError):  # only the main thread hears signals
        if before is signal.default_int_handler:
            signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    try:
        yield
    finally:
        with suppress(ValueError):
            signal.signal(signal.SIGINT, before)


def _run(arguments: list[str] | None) -> int:
    with _starting():
        import logging

        from potboy.cli.arguments import parser

        logging.basicConfig(format="potboy: %(message)s")
        args = parser().parse_args(arguments)
        command = importlib.import_module(f"potboy.cli.{'table' if args.command in (None, 'record') else args.command}")
    status: int = command.run(args)
    sys.stdout.flush()
    return status


def _flush_or_discard() -> None:
    """Or Python would try again as it exits, and complain."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def main(arguments: list[str] | None = None) -> int:
    _prepare_streams()
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")  # each failure gets one line, ours
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return 0
    except Exception as error:
        from potboy.errors import EXPECTED

        if isinstance(error, MemoryError) or getattr(error, "code", None) == OPENCV_NO_MEMORY:
            cause = "there is not enough memory"
        elif isinstance(error, OSError) and error.filename:
            cause = f"{error.filename}: {error.strerror}"
        elif isinstance(error, (*EXPECTED, OSError)):
            cause = str(error)
        else:
            raise
        with suppress(OSError):
            print("potboy: " + " ".join(cause.splitlines()), file=sys.stderr)
        return 2
    finally:
        _flush_or_discard()
