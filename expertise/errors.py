class Refusal(Exception):
    """A mistake that the user can mend. Commands, pages and jobs show its message as it is, with no traceback."""
