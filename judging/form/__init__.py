"""What a researcher does through their personal link."""
