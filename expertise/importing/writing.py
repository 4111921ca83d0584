"""Stores records, and derives publications and authorships from them."""

from collections import Counter
from collections.abc import Iterable

from django.db import connection

from expertise.bulk import copy_rows, reserve_ids
from expertise.importing.intake import PUBLICATION_COLUMNS, Intake, NewEntry
from expertise.importing.papers import assign_publications
from expertise.importing.versions import Changes
from expertise.models.imports import Record
from expertise.models.records import Authorship, Publication
from expertise.models.studies import Study

# For each field, which of a paper's records is the fuller. What the admin corrected comes before that.
_FULLEST = {
    "title": "r.title = upper(r.title), length(r.title) DESC",
    "abstract": "length(r.abstract) DESC",
    "year": "r.doi = '', r.year",
    "venue": "r.venue = upper(r.venue), length(r.venue) DESC",
    "doi": "r.doi",
    "type": "r.type = 'other', r.doi = ''",
    "language": "r.doi = ''",
    "authors": "cardinality(r.authors) DESC, length(r.authors::text) DESC",
    "title_en": "length(r.title_en) DESC",
    "publisher": "r.publisher = upper(r.publisher)",
}
_ANALYZE_FROM = 2_000
# Few enough rows that Postgres still has them in memory when it copies them and checks their foreign keys.
_BATCH = 10_000
# OFFSET keeps the planner from scanning all records for each batch.
_ITS_RECORD = "LATERAL (SELECT * FROM expertise_record WHERE id = new.record OFFSET 0) r"


def write(study: Study, intake: Intake, changes: Changes) -> Counter[str]:
    """Returns what became of the records."""
    fresh = sorted(changes.fresh, key=lambda entry: entry.offset)
    new_ids = iter(reserve_ids(Publication, assign_publications(study, changes)))
    authorships = _stored_authorships({entry.publication for entry in fresh if entry.publication > 0})
    stored_pairs = set(authorships)
    counts = Counter(unchanged=changes.unchanged, repeated=changes.repeated)

    # A new publication or authorship is a copy of its first record, and is derived again only if it has others.
    firsts: dict[int, NewEntry] = {}
    first_of_pair: dict[tuple[int, int], NewEntry] = {}
    publications_to_derive = {entry.publication for entry in changes.stale}
    authorships_to_derive = {entry.authorship for entry in changes.stale}
    repeats = []
    for entry in fresh:
        first = firsts.setdefault(entry.publication, entry) if entry.publication < 0 else None
        if first:
            entry.publication = next(new_ids) if first is entry else first.publication
        if not first or first.digest != entry.digest:
            publications_to_derive.add(entry.publication)
        pair = entry.researcher, entry.publication
        if pair in stored_pairs or first_of_pair.setdefault(pair, entry) is not entry:
            repeats.append(pair)
            counts["updated" if entry.replaces or pair in stored_pairs else "repeated"] += 1
        else:
            counts["updated" if entry.replaces else "added"] += 1
    authorships.update(zip(first_of_pair, reserve_ids(Authorship, len(first_of_pair)), strict=True))
    authorships_to_derive.update(authorships[pair] for pair in repeats)

    records = _insert(study, intake, fresh, {*firsts.values()}, {*first_of_pair.values()}, authorships)
    _mark_corrections(records)
    corrected = [entry for entry in fresh if entry.replaces]
    publications_to_derive.update(entry.publication for entry in corrected)
    authorships_to_derive.update(authorships[entry.researcher, entry.publication] for entry in corrected)
    replaced = {entry.replaces.authorship for entry in fresh if entry.replaces}
    counts["removed"] = len(_delete_records(changes) - replaced)
    derive_publications(publications_to_derive)
    derive_keywords(authorships_to_derive)
    return counts


def derive_publications(ids: Iterable[int]) -> None:
    """Gives each publication the fullest of its records' fields. What a service filled stays until a record has it."""
    picks, values, kept = [], [], []
    for name, order in _FULLEST.items():
        empty = _empty(name)
        value = "r.authors::text" if name == "authors" else f"r.{name}"
        pick = f"""(array_agg({value} ORDER BY '{name}' = ANY(r.corrected) DESC, {order}, r.id)
                    FILTER (WHERE r.{name} IS DISTINCT FROM {empty}))[1]"""
        picks.append(f"{pick}{'::text[]' if name == 'authors' else ''} AS {name}")
        # What was found under one DOI says nothing about a paper that turns out to have another.
        is_kept = f"m.{name} IS NULL AND p.origins ? '{name}' AND coalesce(m.doi, p.doi) = p.doi"
        values.append(f"CASE WHEN {is_kept} THEN p.{name} ELSE coalesce(m.{name}, {empty}) END")
        kept.append(f"'{name}', CASE WHEN {is_kept} THEN p.origins -> '{name}' END")
    columns = [*_FULLEST, "origins"]
    values.append(f"jsonb_strip_nulls(jsonb_build_object({', '.join(kept)}))")
    _execute(
        f"""
        UPDATE expertise_publication p SET ({", ".join(columns)}) = ({", ".join(values)})
        FROM (
            SELECT a.publication_id AS id, {", ".join(picks)}
            FROM expertise_authorship a JOIN expertise_record r ON r.authorship_id = a.id
            WHERE a.publication_id IN (SELECT unnest(%s::bigint[])) GROUP BY a.publication_id
        ) m
        WHERE p.id = m.id AND ({", ".join(f"p.{name}" for name in columns)}) IS DISTINCT FROM ({", ".join(values)})
        """,
        ids,
    )


def derive_keywords(ids: Iterable[int]) -> None:
    """Gives each authorship the keywords of all of that researcher's own records of the paper, each once."""
    _execute(
        """
        UPDATE expertise_authorship a SET keywords = own.keywords, keywords_origin = ''
        FROM unnest(%s::bigint[]) touched (id), LATERAL (
            SELECT coalesce(array_agg(keyword ORDER BY record, position), '{}') AS keywords FROM (
                SELECT DISTINCT ON (lower(keyword)) keyword, r.id AS record, position
                FROM expertise_record r, unnest(r.keywords) WITH ORDINALITY AS k (keyword, position)
                WHERE r.authorship_id = touched.id ORDER BY lower(keyword), r.id, position
            ) once
        ) own
        WHERE a.id = touched.id AND a.keywords <> own.keywords AND (own.keywords <> '{}' OR a.keywords_origin = '')
        """,
        ids,
    )


def _stored_authorships(publications: set[int]) -> dict[tuple[int, int], int]:
    rows = _execute(
        """SELECT researcher_id, publication_id, id FROM expertise_authorship
           WHERE publication_id IN (SELECT unnest(%s::bigint[]))""",
        publications,
    )
    return {(researcher, publication): authorship for researcher, publication, authorship in rows}


def _insert(
    study: Study,
    intake: Intake,
    fresh: list[NewEntry],
    new_publications: set[NewEntry],
    new_authorships: set[NewEntry],
    authorships: dict[tuple[int, int], int],
) -> dict[NewEntry, int]:
    """Returns each entry's record."""
    records = dict(zip(fresh, reserve_ids(Record, len(fresh)), strict=True))
    for start in range(0, len(fresh), _BATCH):
        batch = fresh[start : start + _BATCH]
        _copy_records(intake, {entry: records[entry] for entry in batch}, authorships)
        _insert_publications(study, {entry: records[entry] for entry in batch if entry in new_publications})
        _insert_authorships({entry: records[entry] for entry in batch if entry in new_authorships})
        if len(fresh) >= _ANALYZE_FROM and (start == 0 or start + _BATCH >= len(fresh)):
            _analyze()
        connection.check_constraints()
    return records


def _copy_records(intake: Intake, ids: dict[NewEntry, int], authorships: dict[tuple[int, int], int]) -> None:
    def row(entry: NewEntry) -> tuple[object, ...]:
        origin = entry.origin
        keys = ids[entry], authorships[entry.researcher, entry.publication], entry.digest, entry.title_key
        return *keys, origin.format, origin.path, origin.series or origin.path, *intake.values(entry)

    columns = ["id", "authorship_id", "digest", "title_key", "format", "source", "series", *PUBLICATION_COLUMNS]
    copy_rows(Record, [*columns, "keywords"], map(row, ids))


def _insert_publications(study: Study, records: dict[NewEntry, int]) -> None:
    columns = ", ".join(PUBLICATION_COLUMNS)
    _execute(
        f"""INSERT INTO expertise_publication (id, study_id, {columns}) SELECT new.id, {study.id:d}, {columns}
            FROM unnest(%s::bigint[], %s::bigint[]) new (id, record), {_ITS_RECORD}""",
        (entry.publication for entry in records),
        records.values(),
    )


def _insert_authorships(records: dict[NewEntry, int]) -> None:
    _execute(
        f"""INSERT INTO expertise_authorship (id, researcher_id, publication_id, keywords)
            SELECT r.authorship_id, new.researcher, new.publication, r.keywords
            FROM unnest(%s::bigint[], %s::bigint[], %s::bigint[]) new (researcher, publication, record),
                 {_ITS_RECORD}""",
        (entry.researcher for entry in records),
        (entry.publication for entry in records),
        records.values(),
    )


def _mark_corrections(records: dict[NewEntry, int]) -> None:
    """A corrected field must win over a co-author's record that still has the mistake.

    Only the admin's own file, under its earlier name, empties a field. Any other may just not have it.
    """
    empties = "new.source = old.source AND pair.is_own = 1"
    values, changed = [], []
    for name in (*_FULLEST, "keywords"):
        is_carried = f"new.{name} IS NOT DISTINCT FROM {_empty(name)} AND NOT ({empties})"
        values.append(value := f"CASE WHEN {is_carried} THEN old.{name} ELSE new.{name} END")
        changed.append(
            f"CASE WHEN {value} IS DISTINCT FROM old.{name} OR '{name}' = ANY(old.corrected) THEN '{name}' END"
        )
    rows = [(id, e.replaces.id, int(e.origin.names_researchers)) for e, id in records.items() if e.replaces]
    if rows:
        _execute(
            f"""
            UPDATE expertise_record new SET ({", ".join(_FULLEST)}, keywords, corrected)
                = ({", ".join(values)}, array_remove(ARRAY[{", ".join(changed)}], NULL))
            FROM unnest(%s::bigint[], %s::bigint[], %s::int[]) pair (id, replaces, is_own)
            JOIN expertise_record old ON old.id = pair.replaces WHERE new.id = pair.id
            """,
            *zip(*rows, strict=True),
        )


def _empty(field: str) -> str:
    return {"year": "NULL::smallint", "authors": "'{}'::text[]", "keywords": "'{}'::text[]"}.get(field, "''")


def _delete_records(changes: Changes) -> set[int]:
    """Also deletes the authorships and publications that are left with none, and returns those authorships."""
    _execute("DELETE FROM expertise_record WHERE id IN (SELECT unnest(%s::bigint[]))", (e.id for e in changes.stale))
    emptied = _execute(
        """DELETE FROM expertise_authorship a WHERE id IN (SELECT unnest(%s::bigint[]))
           AND NOT EXISTS (SELECT FROM expertise_record WHERE authorship_id = a.id) RETURNING id""",
        (entry.authorship for entry in changes.stale),
    )
    _execute(
        """DELETE FROM expertise_publication p WHERE id IN (SELECT unnest(%s::bigint[]))
           AND NOT EXISTS (SELECT FROM expertise_authorship WHERE publication_id = p.id)""",
        (entry.publication for entry in changes.stale),
    )
    return {authorship for (authorship,) in emptied}


def _analyze() -> None:
    """Plans made for tables that were nearly empty a moment ago take quadratic time."""
    with connection.cursor() as cursor:
        cursor.execute(
            """ANALYZE (SKIP_LOCKED) expertise_researcher (id, study_id), expertise_publication (id, study_id),
               expertise_authorship (id, researcher_id, publication_id), expertise_record (id, authorship_id)"""
        )


def _execute(statement: str, *arrays: Iterable[int]) -> list[tuple[int, ...]]:
    """Each array goes as one literal, which Postgres reads far faster than an ARRAY[] of as many terms."""
    literals = ["{" + ",".join(map(str, array)) + "}" for array in arrays]
    if literals[0] == "{}":
        return []
    with connection.cursor() as cursor:
        cursor.execute(statement, literals)
        return cursor.fetchall() if cursor.description else []
