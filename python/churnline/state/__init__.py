"""Stored state that no build can recreate: launched campaigns, past runs and model files.

The command and the API locate, validate, write and delete these files only through this package.
"""
