"""Records into a study. `batch.import_sources` is the way in."""
