"""A single-line progress indicator on stderr."""

import sys


def show_step(step: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{step}", end="", file=sys.stderr, flush=True)
