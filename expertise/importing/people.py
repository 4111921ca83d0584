"""Finds the researcher that each mention of a person means, and brings their details up to date."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher

from expertise.bulk import reserve_ids
from expertise.importing import names
from expertise.importing.intake import Mention
from expertise.importing.report import Report
from expertise.models.imports import Record
from expertise.models.records import Researcher
from expertise.models.studies import Study
from expertise.records import Person
from expertise.withdrawing import keyed_hasher

# In the order in which they are tried, after the id.
IDENTIFIERS = {
    "orcid": "ORCID iD",
    "lattes_id": "Lattes id",
    "scopus_id": "Scopus id",
    "openalex_id": "OpenAlex id",
    "email": "e-mail address",
}
DETAILS = ("name", "area", "language", *IDENTIFIERS)
SAVED = (*DETAILS, "key", "has_own_key", "aliases", "source", "from_admin")
# What the admin typed outranks what a CV or a service says.
ADMIN_FORMATS = ("table", "JSON Lines")


class Rejected(Exception):
    pass


class Roster:
    def __init__(self, study: Study, report: Report) -> None:
        self.study, self.report = study, report
        self.researchers = list(study.researchers.order_by("id"))
        self._stored = {researcher.id: _snapshot(researcher) for researcher in self.researchers}
        self._index: dict[tuple[str, object], list[Researcher]] = defaultdict(list)
        # The first mention of each researcher in this import, and the one that gave each of their details.
        self._claims: dict[int, Mention] = {}
        self._given: dict[tuple[int, str], Mention] = {}
        self._digest = keyed_hasher()
        self._withdrawn = set(study.withdrawals.values_list("digest", flat=True))
        for researcher in self.researchers:
            self._add_to_index(researcher)

    def take(self, mentions: list[Mention]) -> None:
        """Sets each mention's researcher, or reports why it has none."""
        self._ids = iter(reserve_ids(Researcher, sum(not self._by("key", each.person.id) for each in mentions)))
        for mention in sorted(mentions, key=self._turn):
            try:
                mention.researcher = self._find(mention) or self._create(mention)
            except Rejected as rejected:
                count = len(mention.entries or [])
                left_out = f" ({count:,} publications were left out with it)" if count > 1 else ""
                self.report.skipped.append(mention.line(f"{rejected}{left_out}"))
            else:
                self._update(mention.researcher, mention)
        for name in IDENTIFIERS:
            self._keep_unique(name)
        self._save()

    def _turn(self, mention: Mention) -> tuple[bool, ...]:
        """The surest go first, so that neither the order of files nor that of rows decides who is who."""
        person = mention.person
        holders = self._by("email", person.email)
        return (
            not person.name,
            not self._by("key", person.id),
            not person.id,
            not any(names.words(holder.name) == names.words(person.name) for holder in holders),
            not any(getattr(person, name) for name in IDENTIFIERS),
            mention.origin.format not in ADMIN_FORMATS,
            mention.entries is not None,
        )

    def _by(self, name: str, value: object) -> list[Researcher]:
        return self._index.get((name, value), []) if value else []

    def _add_to_index(self, researcher: Researcher) -> None:
        keys: list[tuple[str, object]] = [(name, getattr(researcher, name)) for name in ("key", *IDENTIFIERS)]
        for key in [*keys, ("name", names.words(researcher.name)), ("lattes start", researcher.lattes_id[:15])]:
            if key[1] and researcher not in self._index[key][-3:]:
                self._index[key].append(researcher)

    def _find(self, mention: Mention) -> Researcher | None:
        person = mention.person
        for researcher in self._by("key", person.id):
            if self._id_was_reused(researcher, mention):
                raise Rejected(f"the id “{person.id}” already belongs to someone of another name; give each their own")
            return researcher
        for name in IDENTIFIERS:
            for researcher in self._by(name, getattr(person, name))[:20]:
                if not self._is_someone_else(researcher, mention, name):
                    return researcher
        for researcher in self._by("lattes start", person.lattes_id[:15])[:20]:
            if not _contradict(person, researcher, "lattes_id") and names.compatible(person.name, researcher.name):
                return researcher
        self._refuse_withdrawn(person)
        return self._find_by_name(mention)

    def _id_was_reused(self, researcher: Researcher, mention: Mention) -> bool:
        """Two lists that each count from 1 must not hand one person's link and grades to another."""
        person = mention.person
        if not person.name or any(getattr(person, name) == getattr(researcher, name) != "" for name in IDENTIFIERS):
            return False
        if researcher.id in self._claims:
            return not names.compatible(person.name, researcher.name) and (
                _differ(person.email, researcher.email) or not _resemble(person.name, researcher.name, 0.85)
            )
        keys = [entry.title_key for entry in mention.entries or []]
        return (
            _differ(person.email, researcher.email)
            and researcher.source != mention.origin.path
            and not set(names.words(person.name)) & set(names.words(researcher.name))
            and not _resemble(person.name, researcher.name, 0.6)
            and not Record.objects.filter(authorship__researcher=researcher, title_key__in=keys).exists()
        )

    def _is_someone_else(self, researcher: Researcher, mention: Mention, shared: str) -> bool:
        """Whether they are two people although they share an identifier, as a department's address is shared."""
        person, claim = mention.person, self._claims.get(researcher.id)
        if claim and _differ(person.id, claim.person.id):
            return True
        if not person.name or names.compatible(person.name, researcher.name):
            return shared == "email" and claim is not None and _contradict(person, researcher, "orcid", "lattes_id")
        if _contradict(person, researcher, "lattes_id") or (
            _contradict(person, researcher, "id") and _differ(person.email, researcher.email)
        ):
            return True
        if claim and (shared == "email" or claim.origin is mention.origin):
            return claim.origin is mention.origin or not _resemble(person.name, researcher.name, 0.85)
        return shared == "email" and (
            _contradict(person, researcher, "id", "orcid", "lattes_id")
            or bool(self._by("name", names.words(person.name)))
        )

    def _find_by_name(self, mention: Mention) -> Researcher | None:
        person = mention.person
        namesakes = self._by("name", names.words(person.name))
        if len(namesakes) > 200:
            raise Rejected("more than 200 researchers have this name")
        possible = [researcher for researcher in namesakes if self._may_be(researcher, mention)]
        if len(possible) > 1:
            # One who has nothing but a name was made by such a mention.
            bare = [each for each in possible if each.key == self._new_key(person)]
            if not bare:
                raise Rejected(f"{len(possible)} researchers have this name; add an id or an e-mail address")
            possible = bare
        if not possible:
            if any(each.id in self._stored and each.id not in self._claims for each in namesakes):
                self.report.notes.append(mention.line("added as a namesake of a researcher with other identifiers"))
            return None
        claim = self._claims.get(possible[0].id)
        if claim and claim.origin is mention.origin and mention.origin.format == "JSON Lines" and mention.entries:
            raise Rejected(f"{claim.person.place} has the same name, and nothing tells them apart; give each an id")
        return possible[0]

    def _may_be(self, researcher: Researcher, mention: Mention) -> bool:
        person, claim = mention.person, self._claims.get(researcher.id)
        if claim and claim.origin is mention.origin:
            is_roster = mention.entries is None and claim.entries is None
            if _differ(person.area, researcher.area) and is_roster:
                return False
        # The same file again, with an address or an identifier corrected.
        elif not claim and researcher.source == mention.origin.path and mention.origin.format in ADMIN_FORMATS:
            return not _contradict(person, researcher, "id")
        # A CV often has an older address than the roster.
        address = ["email"] if mention.origin.format in ADMIN_FORMATS and researcher.from_admin else []
        return not _contradict(person, researcher, "id", "orcid", "lattes_id", *address)

    def _refuse_withdrawn(self, person: Person) -> None:
        if not self._withdrawn:
            return
        known = [(name, value) for name in IDENTIFIERS if (value := getattr(person, name))]
        known += [("key", self._made_key(name, value)) for name, value in known]
        known += [("key", person.id or self._made_key("name", " ".join(names.words(person.name))))]
        digests = {self._digest(*each) for each in known}
        by_name = self._digest("name", person.name)
        only_named = not (person.id or person.email or self._by("name", names.words(person.name)))
        if digests & self._withdrawn or (only_named and by_name in self._withdrawn):
            # Another file of this import may know them by only one of these.
            self._withdrawn |= {*digests, by_name}
            raise Rejected("this person withdrew from the study, and is not imported again")

    def _create(self, mention: Mention) -> Researcher:
        person = mention.person
        if not (person.name or person.orcid or person.openalex_id):
            raise Rejected("the researcher has no name, and nobody in the study has this id or address")
        key = person.id or self._new_key(person)
        while self._by("key", key):
            key = self._made_key("after", key)
        researcher = Researcher(
            id=next(self._ids),
            study=self.study,
            key=key,
            has_own_key=bool(person.id),
            source=mention.origin.path,
            from_admin=False,
            **dict.fromkeys(DETAILS, ""),
        )
        self.researchers.append(researcher)
        return researcher

    def _new_key(self, person: Person) -> str:
        known = ((name, value) for name in IDENTIFIERS if (value := getattr(person, name)))
        return self._made_key(*next(known, ("name", " ".join(names.words(person.name)))))

    def _made_key(self, name: str, value: str) -> str:
        """It reveals nothing, and a withdrawal remembers it."""
        return "r" + self._digest(f"key from {name}", value)[:12]

    def _update(self, researcher: Researcher, mention: Mention) -> None:
        person, from_admin = mention.person, mention.origin.format in ADMIN_FORMATS
        self._claims.setdefault(researcher.id, mention)
        if person.id and person.id != researcher.key:
            self._take_key(researcher, mention)
        is_only_named = not (person.id or any(getattr(person, name) for name in IDENTIFIERS))
        for name in DETAILS:
            value, current = getattr(person, name), getattr(researcher, name)
            if not value:
                continue
            if name == "name" and current in (researcher.orcid, researcher.openalex_id):
                current = ""
            earlier = self._given.setdefault((researcher.id, name), mention)
            keeps_spelling = name == "name" and is_only_named and researcher.source != mention.origin.path
            outranks = (from_admin or not researcher.from_admin) and not keeps_spelling
            if (
                not current
                or (earlier is mention and outranks)
                or (name == "lattes_id" and _was_rounded(current, value))
            ):
                if not (name == "lattes_id" and _was_rounded(value, current)):
                    setattr(researcher, name, value)
            elif value != current and name in IDENTIFIERS and from_admin:
                self.report.notes.append(mention.line(f"a second {IDENTIFIERS[name]} for one person was not used"))
        # Until their works are fetched, someone who is known only by an id goes by it.
        researcher.name = researcher.name or researcher.orcid or researcher.openalex_id
        researcher.aliases = list(dict.fromkeys([*researcher.aliases, *person.aliases]))
        researcher.from_admin = researcher.from_admin or from_admin
        self._add_to_index(researcher)

    def _take_key(self, researcher: Researcher, mention: Mention) -> None:
        """A key that we made gives way to the admin's id, until something that exports show hangs on it."""
        if researcher.has_own_key or (researcher.id in self._stored and any(_dependants(researcher))):
            self.report.notes.append(mention.line(f"this person keeps the id “{researcher.key}”, which exports use"))
            self._index["key", mention.person.id].append(researcher)
        else:
            researcher.key, researcher.has_own_key = mention.person.id, True

    def _keep_unique(self, name: str) -> None:
        holders = defaultdict(list)
        for researcher in self.researchers:
            holders[getattr(researcher, name)].append(researcher)
        holders.pop("", None)
        for value, sharing in holders.items():
            sharing.sort(key=lambda each: self._stored.get(each.id, {}).get(name) != value)
            for researcher in sharing[1:]:
                if mention := self._given.get((researcher.id, name)):
                    before = self._stored.get(researcher.id, {}).get(name, "")
                    setattr(researcher, name, "" if before in holders else before)
                    text = f"two people have the {IDENTIFIERS[name]} {value}; it stays with “{sharing[0].key}”"
                    self.report.notes.append(mention.line(f"{text}, and this one is imported without it"))

    def _save(self) -> None:
        claimed = [researcher for researcher in self.researchers if researcher.id in self._claims]
        added = [researcher for researcher in claimed if researcher.id not in self._stored]
        stored = [researcher for researcher in claimed if researcher.id in self._stored]
        changed = [researcher for researcher in stored if _snapshot(researcher) != self._stored[researcher.id]]
        Researcher.objects.bulk_create(added, batch_size=1000)
        for researcher in changed:
            before = self._stored[researcher.id]
            Researcher.objects.filter(id=researcher.id).update(
                **{name: value for name, value in _snapshot(researcher).items() if value != before[name]}
            )
        updated = sum(
            any(getattr(each, name) != self._stored[each.id][name] for name in (*DETAILS, "key")) for each in changed
        )
        self.report.researchers.update(added=len(added), updated=updated, unchanged=len(stored) - updated)


def _snapshot(researcher: Researcher) -> dict[str, object]:
    return {name: getattr(researcher, name) for name in SAVED}


def _differ(one: str, other: str) -> bool:
    return bool(one and other and one != other)


def _contradict(person: Person, researcher: Researcher, *fields: str) -> bool:
    for name in fields:
        mine = getattr(person, name)
        theirs = getattr(researcher, name) if name != "id" else researcher.key if researcher.has_own_key else ""
        if _differ(mine, theirs) and not (
            name == "lattes_id" and (_was_rounded(mine, theirs) or _was_rounded(theirs, mine))
        ):
            return True
    return False


def _was_rounded(typed: str, lattes_id: str) -> bool:
    """A spreadsheet keeps fifteen digits of a number, and a Lattes id has sixteen."""
    return typed != lattes_id and typed == lattes_id[:15] + "0" and not typed.startswith("0")


def _resemble(one: str, other: str, least: float) -> bool:
    return SequenceMatcher(None, " ".join(names.words(one)), " ".join(names.words(other))).ratio() >= least


def _dependants(researcher: Researcher) -> Iterator[bool]:
    """Whether each of the other apps' tables, such as pools, has a row of theirs."""
    for relation in Researcher._meta.related_objects:
        if relation.related_model._meta.app_label != Researcher._meta.app_label:
            yield relation.related_model._base_manager.filter(**{relation.field.name: researcher}).exists()
