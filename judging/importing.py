"""Reading the `judgments` export back. An import only adds: it never changes a grade that is stored."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.dateparse import parse_datetime

from expertise.bulk import copy_rows, reserve_ids
from expertise.errors import Refusal
from expertise.models.studies import Study
from judging.flagging import flag_pools
from judging.models.invitations import Invitation
from judging.models.pools import GAINS, Judgment, Pool, PooledTag
from judging.pooling import lock_pools
from recommenders.normal_form import tag_id

MOST_TAGS, LONGEST_TAG, BATCH = 2000, 200, 500
_TAG_ID = re.compile(r"t\d+-[0-9a-f]{16}")
_YES = dict.fromkeys(["yes", "y", "true", "1", "sim", "sí", "si", "verdadeiro", "verdadero"], True)
_NO = dict.fromkeys(["no", "n", "false", "0", "não", "nao", "falso", ""], False)

Row = Mapping[str, str]


class Slot(NamedTuple):
    """A pooled tag, and what is stored for it."""

    id: int
    pool: Pool
    touched: bool
    grade: int | None


@transaction.atomic
def import_judgments(study: Study, rows: Sequence[Row]) -> tuple[Counter[str], list[tuple[int, str]]]:
    """Counts the rows that were added or unchanged, and gives the index and cause of each that was skipped."""
    people = dict(study.researchers.values_list("key", "id"))
    counts: Counter[str] = Counter()
    numbers, skipped = defaultdict(list), []
    for number, row in enumerate(rows):
        if person := people.get(row.get("researcher", "")):
            numbers[person].append(number)
        else:
            skipped.append((number, f"nobody in this study has the id “{row.get('researcher', '')}”"))
    found = list(numbers)
    for start in range(0, len(found), BATCH):
        batch = _Batch(found[start : start + BATCH])
        for person in batch.people:
            for number in numbers[person]:
                try:
                    counts[batch.take(person, rows[number])] += 1
                except Refusal as refusal:
                    skipped.append((number, str(refusal)))
        batch.store()
    return counts, sorted(skipped)


class _Batch:
    def __init__(self, people: list[int]) -> None:
        self.people, self.now = people, timezone.now()
        self.pools: dict[int, list[Pool]] = defaultdict(list)
        self.slots: dict[int, dict[str, Slot]] = defaultdict(dict)
        self.new_tags: list[tuple] = []
        self.judgments: list[tuple] = []
        self.seen: list[PooledTag] = []
        self.changed: dict[int, Pool] = {}
        lock_pools(Invitation.objects.filter(researcher__in=people))
        pools = Pool.objects.filter(researcher__in=people).order_by("round").in_bulk()
        for pool in pools.values():
            self.pools[pool.researcher_id].append(pool)
        tags = PooledTag.objects.filter(pool__in=list(pools))
        for key, pool_id, tag, seq, grade in tags.values_list("id", "pool", "tag", "judgment__seq", "judgment__grade"):
            self.slots[pool_id][tag] = Slot(key, pools[pool_id], seq is not None, grade)

    def take(self, person: int, row: Row) -> str:
        if not self.pools[person]:
            raise Refusal(f"“{row['researcher']}” has no pool: run `generate`, then import this file again")
        grade = _grade(row.get("grade", ""))
        # A file with no word on finishing is taken as people's final answers.
        finished = _yes(row, "finished") if "finished" in row else bool(row.get("finished_at", True))
        simulated = _yes(row, "simulated")
        created = _time(row, "created_at") or self.now
        updated = _time(row, "updated_at") or created
        opened, ended, seen = (_time(row, name) for name in ("opened_at", "finished_at", "evidence_seen_at"))

        tag, slot = self._find(person, row)
        if slot.touched and slot.grade != grade:
            kept = f"has the grade {slot.grade}" if slot.grade else "was cleared by its owner"
            raise Refusal(f"“{row.get('tag') or tag}” {kept}, and an import changes no judgment")
        if slot.touched:
            return "unchanged"
        pool = self.changed[slot.pool.id] = slot.pool
        self.slots[pool.id][tag] = slot._replace(touched=True, grade=grade)
        self.judgments.append((slot.id, grade, int(min(updated, self.now).timestamp() * 1000), created, updated))
        if seen:
            self.seen.append(PooledTag(id=slot.id, evidence_seen_at=seen))
        pool.frozen_at = pool.frozen_at or self.now
        pool.finished_at = pool.finished_at or ((ended or self.now) if finished else None)
        pool.opened_at = pool.opened_at or opened or pool.finished_at or created
        pool.simulated |= simulated
        return "added"

    def _find(self, person: int, row: Row) -> tuple[str, Slot]:
        """A tag that this study did not pool joins the pool: its judgment cannot be asked for again."""
        text, given = " ".join(row.get("tag", "").split()), row.get("tag_id", "")
        pools = sorted(self.pools[person], key=lambda pool: str(pool.round) != row.get("round"))
        if found := self._pooled(pools, given) or (text and self._pooled(pools, tag_id(text))):
            return found
        if not text or len(text) > LONGEST_TAG:
            raise Refusal(f"the tag is not in this pool, and needs a text of 1 to {LONGEST_TAG} characters to join it")
        tag, slots = given if _TAG_ID.fullmatch(given) else tag_id(text), self.slots[pools[0].id]
        if len(slots) >= MOST_TAGS:
            raise Refusal(f"a pool holds at most {MOST_TAGS:,} tags")
        slot = Slot(reserve_ids(PooledTag, 1)[0], pools[0], False, None)
        self.new_tags.append((slot.id, slot.pool.id, len(slots), tag, text))
        return tag, slot

    def _pooled(self, pools: list[Pool], tag: str) -> tuple[str, Slot] | None:
        return next(((tag, self.slots[pool.id][tag]) for pool in pools if tag in self.slots[pool.id]), None)

    def store(self) -> None:
        copy_rows(PooledTag, ["id", "pool_id", "position", "tag", "text"], self.new_tags)
        copy_rows(Judgment, ["pooled_tag_id", "grade", "seq", "created_at", "updated_at"], self.judgments)
        PooledTag.objects.bulk_update(self.seen, ["evidence_seen_at"], batch_size=BATCH)
        Pool.objects.bulk_update(self.changed.values(), ["frozen_at", "opened_at", "finished_at", "simulated"])
        flag_pools(Pool.objects.filter(id__in=list(self.changed)))


def _grade(text: str) -> int:
    with suppress(ValueError):
        if (number := float(text.replace(",", "."))) in GAINS:
            return int(number)
    raise Refusal(f"the grade must be 1, 2, 3 or 4, not “{text}”")


def _yes(row: Row, column: str) -> bool:
    answer = (_YES | _NO).get(row.get(column, "").lower())
    if answer is None:
        raise Refusal(f"“{column}” must be yes or no, not “{row[column]}”")
    return answer


def _time(row: Row, column: str) -> datetime | None:
    if not (text := row.get(column)):
        return None
    try:
        time = parse_datetime(text)
    except ValueError:
        time = None
    if time is None or not 1970 < time.year < 3000:
        raise Refusal(f"“{column}” must be a time such as 2027-01-31T14:05:00Z, not “{text}”")
    return time if time.tzinfo else time.replace(tzinfo=UTC)
