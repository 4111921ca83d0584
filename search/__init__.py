"""The expert directory, search and relevance feedback."""
