"""A push or a queue appends all of its goldens or none, to a dataset that it may have to make."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from common import json
from common.api.wire import json_errors
from common.errors import Conflict, Invalid, NotFound, Refusal, TooLarge
from datasets.access import require_edit
from datasets.aliases import alias_clean
from datasets.locks import locked, require_no_locking_run
from datasets.models import Dataset, Kind
from datasets.purging import dataset_purge
from datasets.selectors import dataset_list
from datasets.services import dataset_create
from datasets.workspaces.actor import Actor
from datasets.workspaces.scopes import natural_scope
from goldens.batches import Batch, batch_discard
from goldens.columns import columns_adopt, columns_plan
from goldens.content import content_clean
from goldens.fields import CUSTOM
from goldens.files.limits import ROWS as MAX_GOLDENS
from goldens.images import image_upload
from goldens.sdk.pictures import START, Pictures
from goldens.sdk.receiving import received
from goldens.sdk.spelling import snake
from goldens.selectors import version_get
from goldens.stored import stored_with


def dataset_named(actor: Actor, alias: str) -> Dataset:
    if dataset := dataset_list(actor, alias=alias_clean(alias)).first():
        return dataset
    message = _("No dataset that this token can see has the alias “%(alias)s”.")
    raise NotFound(message % {"alias": alias})


def pictures_for(actor: Actor, dataset: Dataset) -> Pictures:
    return Pictures(lambda file: image_upload(actor=actor, dataset=dataset, file=file))


def goldens_push(
    *,
    actor: Actor,
    alias: str,
    kind: Kind,
    goldens: Sequence[msgspec.Raw],
    finalized: bool,
    version: str | None = None,
) -> Dataset:
    """`goldens` are the SDK's JSON, so that a large push is decoded a little at a time."""
    if version is not None:
        frozen = version_get(dataset_named(actor, alias), version)
        message = _(
            "The version “%(name)s” is frozen. Push without a version, then make a new one."
        )
        raise Conflict(message % {"name": frozen.name})
    if len(goldens) > MAX_GOLDENS:
        message = _("Push at most %(limit)s goldens at once.")
        raise TooLarge(message % {"limit": f"{MAX_GOLDENS:,}"})
    dataset, is_new = _found_or_made(actor, alias, kind)
    batch = Batch(actor, dataset)
    try:
        _append(actor, batch, kind, goldens, finalized)
    except Exception:
        batch_discard(batch.id)
        if is_new:
            _unmake(actor, dataset)
        raise
    return dataset


def _found_or_made(actor: Actor, alias: str, kind: Kind) -> tuple[Dataset, bool]:
    with suppress(NotFound):
        return dataset_named(actor, alias), False
    with transaction.atomic():
        dataset = dataset_create(actor=actor, name=alias, scope=natural_scope(actor), kind=kind)
        if dataset.alias == dataset.name:
            return dataset, True
        transaction.set_rollback(True)
    return dataset_named(actor, alias), False  # Another push has just made it.


def _unmake(actor: Actor, dataset: Dataset) -> None:
    with suppress(Refusal), locked(dataset):
        if not (dataset.changes or dataset.open_batches.exists()):  # nobody else has come to it
            dataset_purge(actor=actor, dataset=dataset)


def _append(
    actor: Actor, batch: Batch, kind: Kind, goldens: Sequence[msgspec.Raw], finalized: bool
) -> None:
    dataset = batch.dataset
    require_edit(actor, dataset)
    require_no_locking_run(dataset)
    if kind != dataset.kind:
        message = _("The dataset “%(alias)s” takes only goldens of its own kind: %(kind)s.")
        raise Invalid(message % {"alias": dataset.alias, "kind": Kind(dataset.kind).label})
    pictures, mark = pictures_for(actor, dataset), START.encode()
    columns: dict[str, str] = {}
    for number, raw in enumerate(goldens, 1):
        try:
            with json_errors():
                golden = json.decode(text := bytes(raw))
                golden = pictures.adopt(golden) if mark in text else golden
            content = content_clean(kind, received(golden))
            if CUSTOM in content and not content[CUSTOM].keys() <= columns.keys():
                columns = _column_ids(dataset, columns | content[CUSTOM])
        except Refusal as refusal:
            message = _("Nothing was added. Golden %(number)s: %(cause)s")
            cause = refusal.with_field()
            raise type(refusal)(message % {"number": number, "cause": cause}) from None
        batch.add(stored_with({}, content, columns))
        if batch.is_full:
            batch.stage()
    with locked(dataset):
        require_edit(actor, dataset)
        columns_adopt(actor, dataset, columns)
        batch.publish(finalized=finalized)


def _column_ids(dataset: Dataset, names: Iterable[str]) -> dict[str, str]:
    """A pulled golden that is pushed again names its columns as the SDK rewrote them."""
    present = dataset.custom_columns
    spellings = {snake(name): name for name in present} | {name: name for name in present}
    meant = {name: spellings.get(name, name) for name in names}
    ids = columns_plan(dataset, meant.values())
    return {name: ids[column] for name, column in meant.items()}
