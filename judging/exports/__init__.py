"""What leaves a study as a file. A new export is a function that yields its text, and a line in `kinds.py`."""
