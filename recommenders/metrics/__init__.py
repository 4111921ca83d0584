"""How good rankings are: effectiveness, completeness, and whether a difference is more than chance."""
