"""Who reviews which goldens."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Window
from django.db.models.functions import RowNumber
from django.utils.translation import gettext as _

from common.errors import Invalid
from common.ids import IdField
from common.planner import note_growth
from common.sql import execute
from datasets.access import require_edit
from datasets.locks import locked
from datasets.models import Dataset
from datasets.selectors import people_named
from datasets.workspaces.actor import Actor
from datasets.workspaces.roles import Role
from goldens.models import GoldenQuerySet
from goldens.review.models import Assignment

CHOOSE = """
INSERT INTO chosen SELECT id, place - 1, NOT finalized AND id NOT IN (
  SELECT golden_id FROM review_outcome WHERE dataset_id = %s)
FROM ({}) selected
"""
CLEAR = "DELETE FROM review_assignment WHERE golden_id IN (SELECT id FROM chosen)"
SEAT = """
INSERT INTO review_assignment (dataset_id, golden_id, user_id, twice, is_waiting)
SELECT %s, id, {user}, {twice}, is_open FROM chosen WHERE {condition}
"""
# The first of two decisions still counts if its author is still one of two reviewers.
RETIRE = """
UPDATE review_decision SET is_current = FALSE
WHERE is_current AND golden_id IN (SELECT id FROM chosen WHERE is_open) AND NOT EXISTS (
  SELECT 1 FROM review_assignment a
  WHERE a.golden_id = review_decision.golden_id AND a.user_id = author_id AND a.twice)
"""
SPARE = """
UPDATE review_assignment SET is_waiting = FALSE WHERE (golden_id, user_id) IN (
  SELECT golden_id, author_id FROM review_decision
  WHERE is_current AND golden_id IN (SELECT id FROM chosen WHERE is_open))
"""


def goldens_assign(
    *,
    actor: Actor,
    dataset: Dataset,
    goldens: GoldenQuerySet,
    assignees: Iterable[str],
    split: bool = False,
    twice: float = 0,
) -> int:
    """Replace the assignees of the goldens.

    Each golden gets all of `assignees`, any one of whom may finalize it. With `split` it gets one
    of them instead. `twice` splits too, and gives that share of the goldens a second reviewer.
    """
    with locked(dataset):
        require_edit(actor, dataset)
        people = people_named(dataset, assignees, field="assignees", least=Role.REVIEWER)
        if twice and len(people) < 2:
            raise Invalid(_("Reviewing twice takes at least two people."), field="assignees")
        if split and not people:
            raise Invalid(_("Choose the people to split the goldens between."), field="assignees")
        users = [user.pk for user in people]
        with _chosen(dataset, goldens) as count:
            if count:
                execute(CLEAR)
                for seat in _split(users, count, twice) if split or twice else _shared(users):
                    execute(SEAT.format(**seat), [dataset.pk])
                note_growth(Assignment, count)
                execute(RETIRE)
                execute(SPARE)
    return count


@contextmanager
def _chosen(dataset: Dataset, goldens: GoldenQuerySet) -> Iterator[int]:
    """Numbers the goldens in the table `chosen`, since old assignments may be what selects them.

    After a failure, the transaction's rollback drops the table.
    """
    key = IdField().db_type(connection)
    execute(f"CREATE TEMPORARY TABLE chosen (id {key}, place bigint, is_open boolean)")
    numbered = goldens.annotate(place=Window(RowNumber(), order_by="order")).order_by()
    try:
        select, params = numbered.values("id", "finalized", "place").query.sql_with_params()
    except EmptyResultSet:
        yield 0
    else:
        yield execute(CHOOSE.format(select), [dataset.pk, *params])
    execute("DROP TABLE chosen")


def _shared(users: list[int]) -> list[dict[str, str]]:
    return [{"user": f"{user:d}", "twice": "FALSE", "condition": "TRUE"} for user in users]


def _split(users: list[int], count: int, share: float) -> list[dict[str, str]]:
    """Each person gets one stretch. Second reviews are spread evenly, and go round the others."""
    people, doubled = len(users), max(1, round(count * share)) if share else 0
    first = f"place * {people} / {count}"
    earlier_doubled = f"place * {doubled} / {count}"
    twice = f"(place + 1) * {doubled} / {count} > {earlier_doubled}"
    second = f"({first} + 1 + {earlier_doubled} %% {people - 1}) %% {people}"
    cases = " ".join(f"WHEN {index} THEN {user:d}" for index, user in enumerate(users))
    seats = [(first, "TRUE"), (second, twice)] if doubled else [(first, "TRUE")]
    return [
        {"user": f"CASE {index} {cases} END", "twice": twice, "condition": condition}
        for index, condition in seats
    ]
