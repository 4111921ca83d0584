"""Learning to rank: training data, stored models and the protocol that compares learners."""
