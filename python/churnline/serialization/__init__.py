"""Writes and reads model files, and scores with them using only NumPy."""
