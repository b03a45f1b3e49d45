"""Loads input files as tables. Numbers, dates and labels are parsed later, in staging."""
