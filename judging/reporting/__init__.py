"""The thesis's analysis of a study, as tables and charts."""
