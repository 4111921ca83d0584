"""One import: any number of files, in one transaction."""

import gc
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils.module_loading import import_string

from expertise.coverage import recount_later
from expertise.errors import Refusal
from expertise.importing import names
from expertise.importing.bylines import attribute
from expertise.importing.intake import Intake, Mention, Origin
from expertise.importing.people import Roster
from expertise.importing.report import Line, Report
from expertise.importing.versions import Lists, compare
from expertise.importing.writing import write
from expertise.locks import lock_until_commit
from expertise.models.records import Researcher
from expertise.models.studies import Study
from expertise.readers import identifiers
from expertise.readers.fields import make_person
from expertise.records import Source
from expertise.studies import COMMAND_LINE, log_event


def import_sources(
    study: Study,
    sources: Iterable[Source],
    *,
    by: object = COMMAND_LINE,
    owner: str = "",
    only_add: bool = False,
    dry_run: bool = False,
) -> Report:
    """Bibliographies go to `owner` if there is one, and are matched against the roster if not.

    A dry run does all the same work and rolls it back, so its report is exact. No row that a researcher's save
    touches is locked.
    """
    report = Report()
    with tempfile.TemporaryFile() as spool, _without_collection():
        intake = Intake(spool, report)
        intake.take(sources)
        try:
            with transaction.atomic():
                lock_records(study)
                _store(study, intake, owner, only_add)
                if dry_run:
                    transaction.set_rollback(True)
                elif report.changed:
                    log_event(study, by, f"Imported. {' '.join(report.summary())}")
                    recount_later(study)
        except IntegrityError as error:
            raise Refusal("A researcher was deleted during the import, so nothing was imported. Try again.") from error
    return report


def lock_records(study: Study) -> None:
    """Whoever changes a study's publications takes this first."""
    lock_until_commit(f"records {study.id}")


def find_researcher(study: Study, text: str) -> Researcher:
    """By id, e-mail address, ORCID iD or name."""
    text = text.strip()
    found: list[Researcher] = []
    for name, value in (("key", text), ("email", identifiers.email(text)), ("orcid", identifiers.orcid(text))):
        if value and not found:
            found = list(study.researchers.filter(**{name: value}))
    if not found:
        people = study.researchers.only("name")
        found = [researcher for researcher in people if names.words(researcher.name) == names.words(text)]
    if len(found) > 1:
        raise Refusal(f"{len(found)} researchers are called “{text}”. Give an id or an e-mail address.")
    if not found:
        raise Refusal(f"Nobody in this study is “{text}”. To add them, write “Their Name <their e-mail address>”.")
    return found[0]


def _store(study: Study, intake: Intake, owner: str, only_add: bool) -> None:
    report = intake.report
    if "<" in owner and intake.bibliography:
        newcomer = make_person("", name=owner.partition("<")[0], email=owner.partition("<")[2])
        intake.mentions.append(Mention(newcomer, Origin(owner, owner, "typed")))
    roster = Roster(study, report)
    roster.take(intake.mentions)

    lists: Lists = defaultdict(lambda: defaultdict(list))
    for mention in intake.mentions:
        if mention.researcher and mention.entries is not None:
            lists[mention.researcher.id][mention.origin] += mention.entries
    if intake.bibliography:
        if owner:
            researcher = find_researcher(study, owner).id
            pairs = [(researcher, origin, work) for origin, work in intake.bibliography]
        else:
            pairs = attribute(study, roster.researchers, intake.bibliography, report)
        for researcher, origin, work in pairs:
            lists[researcher][origin].append(intake.entry(work, origin))
    elif owner:
        report.notes.append(Line(owner, "", "no file is a bibliography without researchers, so they were given none"))
    changes = compare(lists, only_add=only_add)
    for origin, count in changes.spared.items():
        text = f"publications that it no longer lists were kept, as some of its records cannot be read ({count:,})"
        report.notes.append(Line(origin.name, "", text))
    report.publications.update(write(study, intake, changes))
    _import_judgments(study, intake)


def _import_judgments(study: Study, intake: Intake) -> None:
    """The importer reports a row that it cannot use by its index."""
    if intake.judgments:
        importer = import_string(settings.JUDGMENT_IMPORTER)
        counts, skipped = importer(study, [row.cells for _, row in intake.judgments])
        intake.report.judgments.update(counts)
        for index, cause in skipped:
            origin, row = intake.judgments[index]
            intake.report.skipped.append(Line(origin.name, row.place, cause))


@contextmanager
def _without_collection() -> Iterator[None]:
    """An import makes millions of small objects and no cycles, which the collector would only walk again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
