"""The names of the built-in recommenders. Light enough for models and forms to import."""

METHODS = ("tf", "tfidf", "cov")
SOURCES = ("title", "abstract", "keywords")

THESIS: tuple[str, ...] = tuple(f"{method}-{source}" for source in SOURCES for method in METHODS)
PERITO = "perito"
BUILT_IN: tuple[str, ...] = (*THESIS, PERITO)
