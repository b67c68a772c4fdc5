import json
from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from datasets.models import Dataset
from datasets.workspaces.admin.base import NoAdding, NoDeleting, ReadOnly, ServiceAdmin, operator
from goldens.bulk.deleting import goldens_delete, goldens_restore
from goldens.content import Content
from goldens.fields import CUSTOM, PROMPT
from goldens.finalizing import goldens_finalize, goldens_unfinalize
from goldens.models import Golden, Revision, Version
from goldens.search import matching
from goldens.services import golden_update
from goldens.stored import content_reader
from goldens.tags import tags_unpack

HISTORY_SHOWN = 100
FEW_MATCHES = 1000


def content_of(dataset: Dataset, revision: Revision) -> Content:
    """Without the absent fields, and with custom columns by name."""
    content = content_reader(dataset.kind, dataset.columns)(revision.content)
    return {name: value for name, value in content.items() if value is not None}


readable = partial(json.dumps, ensure_ascii=False, indent=2)


class ContentField(forms.JSONField):
    def prepare_value(self, value: Any) -> str:
        return readable(value) if isinstance(value, dict) else super().prepare_value(value)


class GoldenForm(forms.ModelForm[Golden]):
    seen_revision = forms.IntegerField(widget=forms.HiddenInput)
    content = ContentField(
        label=_("Content"),
        help_text=_("As in the REST API. Saving a change adds a revision."),
        widget=forms.Textarea({"rows": 16, "class": "vLargeTextField"}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["seen_revision"] = self.instance.revision.number
        self.initial["content"] = content_of(self.instance.dataset, self.instance.revision)

    def clean_content(self) -> Content:
        """What was taken out of the text becomes absent."""
        typed, before = self.cleaned_data["content"], self.initial["content"]
        if not isinstance(typed, dict) or not isinstance(typed.get(CUSTOM, {}), dict):
            raise forms.ValidationError(_("This must be a set of names and values."))
        custom = dict.fromkeys(before[CUSTOM]) | typed.get(CUSTOM, {})
        return dict.fromkeys(before) | typed | {CUSTOM: custom}


class DeletedFilter(admin.SimpleListFilter):
    title, parameter_name = _("Deleted"), "deleted"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("yes", _("Yes")), ("no", _("No"))]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return {"yes": queryset.deleted(), "no": queryset.live()}.get(self.value() or "", queryset)


@admin.register(Golden)
class GoldenAdmin(NoAdding, NoDeleting, ServiceAdmin[Golden]):
    form = GoldenForm
    list_display = ["prompt", "dataset", "order", "finalized", "must_pass", "tag_names"]
    list_filter = ["finalized", "must_pass", DeletedFilter, "dataset"]
    search_fields = ["id"]
    search_help_text = _("A golden's id, or part of any of its text.")
    # Only the narrow rows are sorted and skipped; the page's text is fetched afterwards.
    ordering = ["dataset_id", "order"]
    list_select_related = ()
    sortable_by = ()
    show_facets = admin.ShowFacets.NEVER
    readonly_fields = ["dataset", "order", "tag_names", "assignees", "history"]
    actions = ["finalize", "unfinalize", "delete", "restore"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Golden]:
        revision = Prefetch("revision", Revision.objects.defer("folded"))
        return super().get_queryset(request).prefetch_related("dataset", revision)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Golden], search_term: str
    ) -> tuple[QuerySet[Golden], bool]:
        if not (term := search_term.strip()):
            return queryset, False
        if (named := queryset.filter(pk=term)).exists():
            return named, False
        # The list counts, and then reads. With few matches, one scan does for both.
        found = queryset.filter(matching(term))
        ids = list(found.order_by().values_list("pk", flat=True)[:FEW_MATCHES])
        return queryset.filter(pk__in=ids) if len(ids) < FEW_MATCHES else found, False

    def has_change_permission(self, request: HttpRequest, obj: Golden | None = None) -> bool:
        is_gone = obj and (obj.order is None or obj.dataset.deleted_at)
        return super().has_change_permission(request, obj) and not is_gone

    def get_fields(self, request: HttpRequest, obj: Golden | None = None) -> list[Any]:
        content = ["content", "seen_revision"] if self.has_change_permission(request, obj) else []
        return [*content, "finalized", "must_pass", *self.readonly_fields]

    @admin.display(description=_("Golden"))
    def prompt(self, golden: Golden) -> str:
        text = json.loads(golden.revision.content)[PROMPT[golden.dataset.kind].name]
        return Truncator(text[:200]).chars(100)

    @admin.display(description=_("Tags"))
    def tag_names(self, golden: Golden) -> str:
        return ", ".join(tags_unpack(golden.tags))

    @admin.display(description=_("Assignees"))
    def assignees(self, golden: Any) -> str:
        return ", ".join(golden.assignments.values_list("user__username", flat=True))

    @admin.display(description=_("History"))
    def history(self, golden: Any) -> str:
        # A revision of an import that has not landed, or never did, is not history.
        stored = Revision.objects.filter(golden=golden, number__lte=golden.revision.number)
        revisions = stored.select_related("author").order_by("-number")[:HISTORY_SHOWN]
        events = golden.events.select_related("author").order_by("-id")[:HISTORY_SHOWN]
        entries = [(each, readable(content_of(golden.dataset, each))) for each in revisions]
        entries += [(event, "") for event in events]
        entries.sort(key=lambda entry: entry[0].created_at, reverse=True)
        return render_to_string("admin/goldens/history.html", {"entries": entries[:HISTORY_SHOWN]})

    def save_model(self, request: HttpRequest, obj: Golden, form: Any, change: bool) -> None:
        values = form.cleaned_data["content"] | {"revision": form.cleaned_data["seen_revision"]}
        values |= {"finalized": obj.finalized, "must_pass": obj.must_pass}
        golden_update(actor=operator(request), dataset=obj.dataset, golden_id=obj.pk, values=values)

    @admin.action(description=_("Finalize"), permissions=["change"])
    def finalize(self, request: HttpRequest, queryset: Any) -> None:
        self.apply(goldens_finalize, request, queryset.live())

    @admin.action(description=_("Unfinalize"), permissions=["change"])
    def unfinalize(self, request: HttpRequest, queryset: Any) -> None:
        self.apply(goldens_unfinalize, request, queryset.live())

    @admin.action(description=_("Delete drafts (their history stays)"), permissions=["change"])
    def delete(self, request: HttpRequest, queryset: Any) -> None:
        self.apply(goldens_delete, request, queryset.live())

    @admin.action(description=_("Bring back deleted goldens"), permissions=["change"])
    def restore(self, request: HttpRequest, queryset: Any) -> None:
        self.apply(goldens_restore, request, queryset.deleted())

    def apply(self, service: Callable[..., int], request: HttpRequest, chosen: Any) -> None:
        chosen = chosen.order_by()
        changed = sum(
            service(actor=operator(request), dataset=each, goldens=chosen.filter(dataset=each))
            for each in Dataset.objects.filter(pk__in=chosen.values("dataset"), deleted_at=None)
        )
        self.message_user(request, _("Goldens changed: %(number)s.") % {"number": f"{changed:,}"})


@admin.register(Version)
class VersionAdmin(ReadOnly, ServiceAdmin[Version]):
    list_display = ("name", "dataset", "total_cases", "created_by", "created_at")
    fields = (*list_display, "note")
    list_select_related = ["dataset", "created_by"]
    search_fields = ["name", "dataset__name"]
    ordering = ["-id"]
