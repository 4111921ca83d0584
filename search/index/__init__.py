"""The full-text index: what goes into it, how it is kept current, and how it is read."""
