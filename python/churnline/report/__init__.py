"""The decision report, a self-contained HTML file, and its formatting helpers."""
