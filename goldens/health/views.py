"""These pages only show; their scripts and forms call the REST API."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from common.forms import refusal_of
from common.jobs.models import ACTIVE, Status
from datasets.selectors import dataset_get
from datasets.workspaces.actor import actor_of
from goldens.access import require_review
from goldens.fields import EXPECTED, PROMPT
from goldens.health.coverage import coverage_of
from goldens.health.evidence import finding_page
from goldens.health.findings import counts_of, finding_list, health_of
from goldens.health.kinds import GROUPS, SENSITIVE, Kind

ERASURES_SHOWN = 20
# Each kind's icon, and why it matters.
LOOKS = {
    Kind.SECRET: ("key-round", _("Whoever can read this dataset can use these. Revoke them too.")),
    Kind.PERSONAL_DATA: ("shield-alert", _("A test set should hold no real person's data.")),
    Kind.CONFLICTING_ANSWERS: ("split", _("One question, several answers: no app can pass all.")),
    Kind.DUPLICATE: ("copy", _("A repeated golden counts more than once in every score.")),
    Kind.NEAR_DUPLICATE: (
        "layers",
        _("Nearly the same question. Keep those that test something else."),
    ),
    Kind.EMPTY_ANSWER: ("circle-dashed", _("Metrics that compare answers skip these goldens.")),
    Kind.BROKEN_TEXT: ("file-text", _("The text was damaged, most often by a wrong encoding.")),
    Kind.MISSING_IMAGE: ("image", _("The text points to an image that this server does not have.")),
    Kind.ALWAYS_FAILS: ("circle-x", _("A golden that every run fails is often wrong itself.")),
    Kind.FLAKY: ("activity", _("These pass and fail by turns, which hides real changes.")),
}


@require_safe
def findings(request: HttpRequest, dataset_id: str) -> HttpResponse:
    actor = actor_of(request)
    dataset = dataset_get(actor, dataset_id)
    health, dismissed = health_of(dataset), "dismissed" in request.GET
    counts = counts_of(finding_list(dataset, dismissed=True)) if dismissed else health["counts"]
    asked = request.GET.get("kind", "")
    kind = Kind(asked if asked in counts else next((k for k in counts if counts[k]), Kind.SECRET))
    is_checking = health["status"] in ACTIVE
    cannot_check = refusal_of(require_review, actor, dataset)
    is_due = health["stale"] and health["status"] != Status.FAILED
    context = {
        "dataset": dataset,
        "health": health,
        "is_checking": is_checking,
        # Whoever may not start a check waits for the automatic one.
        "is_awaited": is_checking or (is_due and cannot_check),
        "cannot_check": cannot_check,
        "dismissed": dismissed,
        "open": sum(health["counts"].values()),
        "total": sum(counts.values()),
        "kinds": [(each, LOOKS[each][0], counts[each], each in SENSITIVE) for each in Kind],
        "kind": kind,
        "why": LOOKS[kind][1],
        "is_group": kind in GROUPS,
        "is_sensitive": kind in SENSITIVE,
        "page": finding_page(dataset, request.GET, kind=kind, dismissed=dismissed),
        "prompt": PROMPT[dataset.kind],
        "expected": EXPECTED[dataset.kind],
    }
    return render(request, "health/findings.html", context)


@require_safe
def coverage(request: HttpRequest, dataset_id: str) -> HttpResponse:
    dataset, column = dataset_get(actor_of(request), dataset_id), request.GET.get("column", "")
    context = {"dataset": dataset, "column": column, "coverage": coverage_of(dataset, column)}
    return render(request, "health/coverage.html", context)


@require_safe
def rules(request: HttpRequest, dataset_id: str) -> HttpResponse:
    dataset = dataset_get(actor_of(request), dataset_id)
    erasures = dataset.erasures.select_related("created_by", "golden").order_by("-id")
    context = {"dataset": dataset, "erasures": erasures[:ERASURES_SHOWN]}
    return render(request, "health/rules.html", context)
