"""Reads the files of earlier releases. No other package depends on their formats."""
