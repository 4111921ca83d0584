"""A generation: from a study's publications to its rankings and pools, in stages on workers."""
