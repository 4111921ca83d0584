"""Researchers with a pool and a link, and what they do with it."""

import csv
import io
import json

from bs4 import BeautifulSoup

from judging.exports.exporting import export
from judging.exports.selection import Selection
from judging.form.rating import now_ms
from judging.models.invitations import Invitation
from tests.judged_studies import add_pool

TAGS = ["soil carbon", "erosion", "cover crops"]


def add_invitee(study, key="ana", tags=TAGS, **person):
    tags = [f"topic {number}" for number in range(tags)] if isinstance(tags, int) else tags
    pool = add_pool(
        study, key, {"tf-title": tags, "cov-title": tags[::-1]}, tags, **{"email": f"{key}@example.org"} | person
    )
    return Invitation.objects.get(researcher=pool.researcher)


def parse(response):
    return BeautifulSoup(response.content, "html.parser")


def exported(study, kind, **filters):
    return b"".join(export(kind, Selection(study, **filters), "test")).decode()


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def grades_in(judgments_csv):
    return {row["tag"]: int(row["grade"]) for row in rows_of(judgments_csv)}


def stored_grades(study):
    return grades_in(exported(study, "judgments"))


class Tab:
    """One open judging page, in a browser without JavaScript. Tags go by their text."""

    def __init__(self, client, invitation):
        self.client, self.path = client, invitation.path
        self.page = parse(client.get(self.path))
        if self.page.select("[name=start]"):
            self.page = parse(client.post(self.path, {"start": "1"}, follow=True))
        self.names = {tag.legend.text: tag.input["name"] for tag in self.page.select("fieldset")}

    @property
    def checked(self):
        return {
            radio.find_parent("fieldset").legend.text: int(radio["value"]) for radio in self.page.select("[checked]")
        }

    def submit(self, button, grades=None, value="1", **more):
        fields = {field["name"]: field["value"] for field in self.page.select("#tags [type=hidden]")}
        fields |= {self.names[text]: grade for text, grade in (self.checked | (grades or {})).items()}
        return self.client.post(self.path, fields | {button: value} | more, follow=True)

    def autosave(self, grades, seq=None):
        seq = now_ms() if seq is None else seq
        ratings = [{"tag": self.names[text], "grade": grade, "seq": seq} for text, grade in grades.items()]
        return self.post({"ratings": ratings})

    def post(self, body):
        body = body if isinstance(body, bytes) else json.dumps(body)
        return self.client.post(f"{self.path}ratings", body, content_type="application/json")
