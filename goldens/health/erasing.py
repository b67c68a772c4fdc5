"""Erasing a text from all that a dataset keeps: the one change that is ever made to a revision."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from common import json
from common.errors import Conflict
from common.jobs.models import ACTIVE
from common.jobs.services import job_enqueue
from common.json import rewritten
from common.sql import execute
from datasets.locks import require_no_run
from datasets.models import Dataset
from datasets.workspaces.actions import Action
from datasets.workspaces.actor import Actor
from datasets.workspaces.audit import audit_record
from datasets.workspaces.models import AuditEntry
from goldens.files.models import RowError
from goldens.files.uploads import uploads_delete
from goldens.health.checks import check_outdate
from goldens.health.detectors.matches import Match
from goldens.health.models import Erasure, Finding, Subject
from goldens.health.rules import fingerprints_rebuild
from goldens.health.signals import erasing
from goldens.models import Golden, Revision, StagedState, VersionEntry
from goldens.review.models import Comment, Decision, Guidelines
from goldens.search import prompt_digest, search_text

NUMBERS = ("phone", "card", "rrn")
MOST_NEEDLES = 50  # past this, reading every row is quicker than asking the database


class Eraser:
    """Masks some texts wherever they stand whole: in any letter case, a number in any grouping."""

    def __init__(self, matches: Mapping[str, Match]) -> None:
        self.counts: Counter[str] = Counter()
        longest_first = sorted(matches, key=len, reverse=True)
        self._masks = [
            (_pattern(text, matches[text]), matches[text].mask) for text in longest_first
        ]
        self._needles = {_needle(text, match) for text, match in matches.items()}

    def masked(self, text: str) -> str:
        for pattern, mask in self._masks:
            text = pattern.sub(mask, text)
        return text

    def erase(
        self,
        place: str,
        rows: QuerySet[Any],
        *,
        plain: Sequence[str] = (),
        packed: Sequence[str] = (),
    ) -> list[Any]:
        """`plain` fields are text or JSON fields; `packed` ones are JSON kept as text.

        Returns the keys of the rows that changed.
        """
        fields, changed = [*plain, *packed], []
        for key in list(self._suspects(rows, fields).values_list("pk", flat=True)):
            row = rows.model._default_manager.filter(pk=key)
            changes = {}
            for name, value in row.values(*fields).get().items():
                before = json.decode(value) if name in packed and value else value
                if (after := rewritten(before, self.masked, keys=True)) != before:
                    changes[name] = json.dumps(after) if name in packed else after
            if changes:
                row.update(**changes)
                changed.append(key)
        self.counts[place] += len(changed)
        return changed

    def _suspects(self, rows: QuerySet[Any], fields: list[str]) -> QuerySet[Any]:
        if len(self._needles) > MOST_NEEDLES:
            return rows
        texts = {f"{name}_as_text": Cast(name, TextField()) for name in fields}
        tests = [(f"{name}__icontains", needle) for name in texts for needle in self._needles]
        return rows.alias(**texts).filter(Q(*tests, _connector=Q.OR))


def _pattern(text: str, match: Match) -> re.Pattern[str]:
    """kim@corp.kr is not in jkim@corp.kr, which is somebody else's."""
    if match.sort in NUMBERS:
        digits = "[-–\uff0d. ()]{0,3}".join(re.findall(r"\d", text))
        opening = "[+(]?" if text[0] in "+(" else ""
        return re.compile(rf"(?<!\d){opening}{digits}(?!\d)")
    whole = re.escape(text)
    if match.sort == "email":
        # An escaped line break, as in JSON that a text quotes, also ends a word.
        whole = rf"(?:(?<![a-z\d])(?<![a-z\d][._+-])|(?<=\\[nt])){whole}(?![a-z\d]|\.[a-z]{{2}}\b)"
    elif match.sort == "password":
        whole = rf"(?<![a-z\d]){whole}(?![a-z\d])"
    return re.compile(whole, re.ASCII | re.IGNORECASE)


def _needle(text: str, match: Match) -> str:
    """A part that the database can look for, since JSON does not escape it."""
    if match.sort in NUMBERS:
        return re.findall(r"\d+", text)[-1][-4:]
    return max(re.findall(r"[A-Za-z\d@._-]+", text), key=len, default="")


def text_erase(
    actor: Actor, dataset: Dataset, golden: Golden, matches: Mapping[str, Match]
) -> Erasure:
    """The caller holds the lock, and has checked that the actor may edit."""
    # Either would write the text back.
    require_no_run(dataset)
    if dataset.imports.filter(status__in=ACTIVE).exists():
        raise Conflict(_("An import is under way. Wait for it to end, or cancel it."))
    if connection.vendor == "sqlite":
        execute("PRAGMA secure_delete=ON")
    eraser = Eraser(matches)
    _erase_goldens(eraser, dataset)
    _erase_remarks(eraser, dataset)
    _erase_imports(eraser, dataset)
    erasing.send(None, actor=actor, dataset=dataset, eraser=eraser)
    check_outdate(dataset.pk)
    fingerprints_rebuild(dataset)

    erasure = Erasure(
        dataset=dataset,
        golden=golden,
        created_by=actor.user,
        sorts=sorted({match.sort for match in matches.values()}),
        counts=dict(eraser.counts),
    )
    job_enqueue(erasure)
    details = {"golden": golden.pk, "sorts": erasure.sorts, "rows": eraser.counts.total()}
    audit_record(actor=actor, action=Action.ERASED, subject=dataset, **details)
    return erasure


def _erase_goldens(eraser: Eraser, dataset: Dataset) -> None:
    """Versions and results point to revisions, so this reaches them too."""
    for revisions in (
        Revision.objects.filter(golden__in=dataset.goldens.all()),
        Revision.objects.filter(batch__in=dataset.open_batches.values("pk")),
    ):
        for key in eraser.erase("revisions", revisions, packed=["content"]):
            row = Revision.objects.filter(pk=key)
            stored = json.decode(row.get().content)
            row.update(folded=search_text(stored), digest=prompt_digest(stored))
            # Its id stays, so nothing else would show that its findings are out of date.
            subjects = Subject.objects.filter(golden__in=row.values("golden"), revision=key)
            findings = list(subjects.values_list("finding", flat=True))
            Subject.objects.filter(finding__in=findings).delete()
            Finding.objects.filter(pk__in=findings).delete()
    eraser.erase("tags", dataset.goldens.all(), plain=["tags"])
    eraser.erase("tags", StagedState.objects.filter(batch__dataset=dataset), plain=["tags"])
    eraser.erase("tags", VersionEntry.objects.filter(version__dataset=dataset), plain=["tags"])


def _erase_remarks(eraser: Eraser, dataset: Dataset) -> None:
    decisions = Decision.objects.filter(dataset=dataset)
    eraser.erase("comments", decisions, plain=["note"], packed=["proposal"])
    eraser.erase("comments", Comment.objects.filter(dataset=dataset), plain=["text"])
    eraser.erase("comments", Guidelines.objects.filter(dataset=dataset), plain=["text"])
    eraser.erase("comments", dataset.versions.all(), plain=["note"])
    eraser.erase("audit", AuditEntry.objects.filter(subject_id=dataset.pk), plain=["details"])


def _erase_imports(eraser: Eraser, dataset: Dataset) -> None:
    """A file may be compressed, and an example may be cut inside the match, so all of both go."""
    eraser.counts["uploads"] = dataset.uploads.count()
    uploads_delete(dataset.uploads.all())
    dataset.imports.update(examples={})
    told = ["error", "file_name", "layout", "mapping", "choices"]
    eraser.erase("imports", dataset.imports.all(), plain=told)
    errors = RowError.objects.filter(job__dataset=dataset)
    eraser.erase("imports", errors, plain=["column", "message"])
