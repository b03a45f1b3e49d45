"""Builds the panel (cohorts and features) on Spark. Requires the extra churnline[spark]."""
