from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    """Where downloaded models of one kind are kept: in the user's cache, apart from any study's data."""
    return user_cache_path("perito") / name
