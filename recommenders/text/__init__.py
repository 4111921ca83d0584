"""From a researcher's publications to candidate tags."""
