"""The churnline command."""

from churnline.cli.running import main

__all__ = ["main"]
