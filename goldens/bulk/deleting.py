"""A deleted golden loses its place but keeps its history, and can be brought back."""

from django.db.models import Window
from django.db.models.functions import RowNumber

from common.planner import note_growth
from common.sql import execute
from datasets.access import require_edit
from datasets.locks import locked, note_changes, require_no_locking_run
from datasets.models import Dataset
from datasets.workspaces.actions import Action
from datasets.workspaces.actor import Actor
from datasets.workspaces.audit import audit_record
from goldens.batches import next_order
from goldens.events import record
from goldens.health.rules import rules_enforce
from goldens.models import Event, Golden, GoldenQuerySet

APPEND = """
UPDATE goldens_golden SET "order" = %s + back.place - 1 FROM ({}) back
WHERE goldens_golden.id = back.id
"""


def goldens_delete(*, actor: Actor, dataset: Dataset, goldens: GoldenQuerySet) -> int:
    with locked(dataset):
        require_edit(actor, dataset)
        require_no_locking_run(dataset)
        drafts = goldens.filter(finalized=False)
        record(actor, Event.Action.DELETED, drafts)
        deleted = drafts.update(order=None)
        note_growth(Golden, deleted)
        note_changes(dataset, deleted, added=-deleted)
        if deleted:
            audit_record(actor=actor, action=Action.GOLDENS_DELETED, subject=dataset, count=deleted)
    return deleted


def goldens_restore(*, actor: Actor, dataset: Dataset, goldens: GoldenQuerySet) -> int:
    """They come after the last golden, oldest first."""
    with locked(dataset):
        require_edit(actor, dataset)
        require_no_locking_run(dataset)
        deleted = goldens.deleted()
        if not deleted.exists():
            return 0
        record(actor, Event.Action.RESTORED, deleted)
        places = deleted.annotate(place=Window(RowNumber(), order_by="id")).values("id", "place")
        select, params = places.query.sql_with_params()
        first = next_order(dataset)
        restored = execute(APPEND.format(select), [first, *params])
        note_growth(Golden, restored, total=dataset.total_cases + restored)
        rules_enforce(dataset, dataset.goldens.filter(order__gte=first), are_edits=False)
        note_changes(dataset, restored, added=restored)
    return restored
