"""Tag recommenders, pooling, learners, metrics and relevance feedback, in plain Python."""
