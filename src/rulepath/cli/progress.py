"""A line on standard error that shows that long work is alive."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic

from rulepath.quick_typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from threading import Event

DELAY = 1.0  # seconds before anything is shown


@contextmanager
def searching(activity: str = "searching") -> Iterator[None]:
    """Shows time and memory once the block has run for a second, if stderr is a terminal.

    The line is wiped when the block ends, however it ends. Print after the block.
    """
    stream = sys.stderr
    if stream is None or not stream.isatty():
        yield
        return
    import threading

    done = threading.Event()
    # The kernel searches without the GIL, so this thread runs meanwhile.
    reporter = threading.Thread(target=_report, args=(stream, activity, done), daemon=True)
    reporter.start()
    try:
        yield
    finally:
        done.set()
        reporter.join()


@contextmanager
def progress_bar(
    total: int | None, shown: bool, first_words: str = "0 levels"
) -> Iterator[Callable[[int, str], None]]:
    """Gives the function that takes how much of `total` is done, and the words to go with it."""
    if not shown:
        yield lambda done, words: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # What is printed goes above the bar only where they share a terminal.
    above = sys.stdout.isatty()
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=above) as bar:
        task = bar.add_task(first_words, total=total)
        yield lambda done, words: bar.update(task, completed=done, description=words)


def _report(stream: TextIO, activity: str, done: Event) -> None:
    began = monotonic()
    if done.wait(DELAY):
        return
    import psutil
    from rich.console import Console
    from rich.live import Live

    def line() -> str:
        held = psutil.Process().memory_info().rss / 2**20
        return f"{activity}: {monotonic() - began:.0f} s, {held:,.0f} MiB of memory"

    console = Console(file=stream, highlight=False)
    live = Live(console=console, get_renderable=line, transient=True, redirect_stdout=False)
    with suppress(OSError, ValueError), live:  # the terminal may have gone
        done.wait()
