from django.utils.translation import gettext as _

from common import json
from common.errors import Invalid
from datasets.access import require_edit
from datasets.locks import locked, require_no_locking_run
from datasets.models import Dataset
from datasets.selectors import dataset_get
from datasets.workspaces.actor import Actor
from goldens.batches import Batch, NewState
from goldens.bulk.selection import in_chunks
from goldens.columns import columns_adopt, columns_plan
from goldens.fields import CUSTOM
from goldens.models import GoldenQuerySet
from goldens.tags import NO_TAGS


def goldens_copy(*, actor: Actor, dataset: Dataset, goldens: GoldenQuerySet, to: str) -> int:
    """Add drafts with the same content, tags and must-pass. The target gains missing columns."""
    target = dataset_get(actor, to)
    require_edit(actor, target)
    if target.kind != dataset.kind:
        raise Invalid(_("Goldens can only be copied to a dataset of the same kind."), field="to")
    require_no_locking_run(target)
    plan = columns_plan(target, dataset.custom_columns)
    new_ids = {column["id"]: plan[column["name"]] for column in dataset.columns}

    rows = in_chunks(goldens, "tags", "must_pass", "revision__content")
    with Batch(actor, target) as batch:
        for tags, must_pass, text in batch.through(rows, goldens.count()):
            stored = json.decode(text)
            values = stored.pop(CUSTOM, {})
            if custom := {new_ids[key]: values[key] for key in values if key in new_ids}:
                stored[CUSTOM] = custom
            is_plain = tags == NO_TAGS and not must_pass
            batch.add(stored, None if is_plain else NewState(must_pass=must_pass, tags=tags))
        if batch.added:
            with batch.landing(), locked(target):
                require_edit(actor, target)
                columns_adopt(actor, target, plan)
                batch.publish()
    return batch.added
