"""Erasing a text from all that runs, schedules and alerts keep of a dataset."""

from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from common import json
from common.errors import Conflict
from common.jobs.models import Status
from datasets.models import Dataset
from datasets.workspaces.actor import Actor
from datasets.workspaces.roles import Permission
from evalruns.alerts.models import Delivery
from evalruns.comparison.models import Pairing
from evalruns.models import Detail, Origin, Removal, Result, Run
from evalruns.sdk.models import Prompt
from goldens.health.erasing import Eraser
from goldens.search import search_text


def _runs_reached(actor: Actor, dataset: Dataset) -> QuerySet[Run]:
    """Uploads with no dataset have no Health tab, so those beside this one are erased with it.

    But only those that the actor could delete.
    """
    beside = Q(dataset=None, workspace=dataset.workspace_id)
    if not (dataset.workspace_id and actor.can(Permission.MANAGE, dataset.workspace_id)):
        beside &= Q(created_by=actor.user)
    return Run.objects.filter(Q(dataset=dataset) | beside)


def erase_from_results(actor: Actor, dataset: Dataset, eraser: Eraser, **signal: Any) -> None:
    runs = _runs_reached(actor, dataset)
    uploads = runs.filter(origin=Origin.UPLOAD)
    # An upload holds no dataset, but its next batch would bring the text back.
    if arriving := uploads.filter(status=Status.RUNNING).first():
        message = _("The run %(run)s is still being uploaded. Wait for it to end, or cancel it.")
        raise Conflict(message % {"run": arriving.pk})
    given = uploads.values_list("hyperparameters", flat=True)
    used = {text for each in given for text in each.values() if eraser.masked(text) != text}
    prompts = Prompt.objects.filter(author__in=uploads.values("created_by"), text__in=used)
    eraser.erase("results", prompts, plain=["text"])
    eraser.erase("results", dataset.schedules.all(), plain=["choices", "problem"])
    # A deleted run's results may still be waiting for the worker.
    reached = runs.order_by().values("pk").union(Removal.objects.values("run_id"))
    results = Result.objects.filter(run__in=reached)
    details = Detail.objects.filter(result__in=results)
    for key in eraser.erase("results", details, packed=["outcome", "content"]):
        row = Detail.objects.filter(pk=key)
        if content := row.get().content:
            row.update(folded=search_text(json.decode(content)))
    eraser.erase("results", runs, plain=["error", "label", "choices", "hyperparameters"])
    eraser.erase("tags", results, plain=["tags"])
    deliveries = Delivery.objects.filter(alert__dataset=dataset)
    eraser.erase("results", deliveries, plain=["notice", "attempts", "error"])
    # A slice is named after a tag or a column's value. Pairings are worked out again when needed.
    Pairing.objects.filter(run__dataset=dataset).delete()
