"""Long work, kept in database rows and done by whichever worker claims it."""
