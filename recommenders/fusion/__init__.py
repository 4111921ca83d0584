"""The `perito` recommender, which fuses titles, abstracts, keywords and venues with how the study uses each phrase."""
