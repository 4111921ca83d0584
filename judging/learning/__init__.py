"""Learning from a study's judgments, and recommenders that an admin adds to the built-in ones."""
