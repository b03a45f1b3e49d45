"""Writers for databases, exports, launched campaigns and the run history."""
