"""Reading findings. One whose golden has changed since the check is no longer shown."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from common import json
from common.errors import Conflict
from common.lookups import one
from common.streaming import raw_rows
from datasets.models import Dataset
from goldens.health.kinds import FROM_RUNS, GROUPS, Kind
from goldens.health.models import Check, Dismissal, Finding, Subject, finding_id
from goldens.health.scanning import Inspector
from goldens.health.signals import asking_runs
from goldens.models import GoldenQuerySet

NEVER_CHECKED = "none"
INSPECT_AT_ONCE = 1000

IS_DISMISSED = Exists(Dismissal.objects.filter(pk=OuterRef("pk")))
IS_OUTDATED = Exists(
    Subject.objects.filter(
        Q(golden__order=None) | ~Q(golden__revision=F("revision")), finding=OuterRef("pk")
    )
)


def said_by_runs(
    dataset: Dataset, golden_ids: Collection[str] | None
) -> dict[str, tuple[Kind, list[bool]]]:
    replies: list[Any] = asking_runs.send(None, dataset=dataset, golden_ids=golden_ids)
    return {key: said for _receiver, reply in replies for key, said in reply.items()}


def is_stale(dataset: Dataset) -> bool:
    return not Check.objects.filter(dataset=dataset, done_with=dataset.changes).exists()


def finding_list(dataset: Dataset, *, kind: str = "", dismissed: bool = False) -> QuerySet[Finding]:
    findings = dataset.findings.filter(IS_DISMISSED if dismissed else ~IS_DISMISSED)
    if kind:
        findings = findings.filter(kind=kind)
    if is_stale(dataset):
        findings = findings.filter(~IS_OUTDATED)
    return findings.order_by("kind", "order", "pk")


def finding_get(dataset: Dataset, key: str) -> Finding:
    findings = dataset.findings.annotate(is_outdated=IS_OUTDATED)
    found: Any = one(findings, key)
    if found.is_outdated:
        raise Conflict(_("A golden of this finding has changed since the check. Check again."))
    return found


def counts_of(findings: QuerySet[Finding]) -> dict[str, int]:
    counts = dict(findings.order_by().values_list("kind").annotate(Count("pk")))
    return {kind: counts.get(kind, 0) for kind in Kind.values}


def health_of(dataset: Dataset) -> dict[str, Any]:
    """As the API shows it."""
    check = Check.objects.filter(dataset=dataset).first() or Check(status=NEVER_CHECKED)
    return {
        "status": check.status,
        "progress": check.progress,
        "error": check.error or None,
        "checked_at": check.checked_at,
        "stale": check.done_with != dataset.changes,
        "counts": counts_of(finding_list(dataset)),
        "dismissed": finding_list(dataset, dismissed=True).count(),
    }


def compared_subjects(golden_ids: Collection[str]) -> QuerySet[Subject]:
    """What only a check can know of these goldens: how they compare with others, and in runs."""
    theirs = Subject.objects.filter(golden__in=golden_ids)
    findings = Finding.objects.filter(
        ~IS_DISMISSED, ~IS_OUTDATED, pk__in=theirs.values("finding"), kind__in=GROUPS + FROM_RUNS
    )
    return theirs.filter(finding__in=findings)


def own_findings(dataset: Dataset, goldens: GoldenQuerySet) -> list[Finding]:
    """What is wrong inside these goldens right now, checked or not. The findings are not saved."""
    inspector = Inspector(dataset)
    rows = goldens.values_list("revision", "order", "revision__content")
    findings = [
        Finding(id=finding_id(kind, [revision_id]), dataset=dataset, kind=kind, order=order or 0)
        for revision_id, order, content in raw_rows(rows)
        for kind in inspector.kinds(json.decode(content))
    ]
    dismissed = Dismissal.objects.in_bulk([finding.pk for finding in findings])
    return [finding for finding in findings if finding.pk not in dismissed]


def troubled_goldens(dataset: Dataset, goldens: GoldenQuerySet) -> dict[str, Any]:
    """How many of `goldens` have an open finding of each kind. A few are inspected on the spot."""
    ids, counts = list(goldens.values_list("pk", flat=True)[: INSPECT_AT_ONCE + 1]), Counter[str]()
    if len(ids) <= INSPECT_AT_ONCE:
        counts.update(finding.kind for finding in own_findings(dataset, goldens))
        subjects = compared_subjects(ids)
    else:
        subjects = Subject.objects.filter(finding__in=finding_list(dataset), golden__in=goldens)
    counts.update(dict(subjects.values_list("finding__kind").annotate(Count("pk"))))
    return {"stale": is_stale(dataset), "counts": {kind: counts[kind] for kind in Kind.values}}
