"""Jobs that complete a study from the scholarly services: enrichment, and fetching works and rosters."""
