"""The table of exports."""

from typing import NamedTuple


class Export(NamedTuple):
    """Functions go by their paths within `judging`, so that only the one in use is imported. Each takes a Selection."""

    extension: str
    description: str
    function: str  # yields text or bytes
    split_by: str = ""  # "researcher" or "recommender": FUNCTION_by_THIS yields a file's name with each piece
    summary: str = "exports.selection.describe_pools"  # returns a sentence on what the export holds


EXPORTS = {
    "qrels": Export("txt", "Judgments for trec_eval, with gains of 0, 0, 1 and 2.", "exports.trec.qrels", "researcher"),
    "runs": Export("txt", "The rankings behind the pools, for trec_eval.", "exports.trec.runs", "recommender"),
    "tags": Export("tsv", "The text of each tag id in the qrels and runs.", "exports.trec.tags"),
    "judgments": Export("csv", "Every grade from 1 to 4, with its tag and times.", "exports.answers.judgments"),
    "comments": Export("csv", "The tags that researchers added, and their comments.", "exports.answers.comments"),
    "profiles": Export("jsonl", "Every recommender's tags in the newest generation.", "exports.profiles.profiles"),
    "features": Export(
        "txt",
        "The judged tags as LETOR rows, with the recommenders' scores.",
        "exports.features.features",
        summary="exports.features.describe_features",
    ),
    "bundle": Export(
        "zip",
        "The respondents' test collection under pseudonyms, to publish.",
        "exports.bundle.bundle",
        summary="exports.bundle.describe_bundle",
    ),
    "researchers": Export("csv", "Everyone's name, address, status and consent.", "exports.people.researchers"),
    "links": Export(
        "csv",
        "Personal links, for your own mail merge. This freezes the pools.",
        "exports.people.links",
        summary="exports.people.describe_links",
    ),
}
