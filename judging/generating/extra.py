"""Recommenders that are not built in.

Each entry names a function `f(generation, drafts)`. It is called for every chunk of researchers before pooling, and
adds its rankings with `Draft.add`.
"""

EXTRA_RANKERS: list[str] = ["judging.learning.ranking.rank_drafts"]
