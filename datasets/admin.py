from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from common.errors import Invalid
from datasets import services
from datasets.models import Dataset, DatasetUserPermission, Hold
from datasets.purging import dataset_purge
from datasets.selectors import dataset_editors
from datasets.workspaces.admin.base import (
    NoAdding,
    NoChanging,
    ReadOnly,
    ServiceAdmin,
    list_link,
    operator,
)
from goldens.repairs import dataset_recount


class HoldInline(ReadOnly, admin.TabularInline[Hold, Dataset]):
    model = Hold
    fields = ["run_id", "status", "locks_goldens"]
    verbose_name_plural = _("Runs that are using it")


@admin.register(Dataset)
class DatasetAdmin(NoAdding, ServiceAdmin[Dataset]):
    list_display = ["name", "kind", "workspace", "owner", "goldens", "updated_at", "deleted_at"]
    list_filter = ["kind", ("deleted_at", admin.EmptyFieldListFilter), "workspace"]
    list_select_related = ["workspace", "owner"]
    search_fields = ["name", "alias", "=id", "owner__username"]
    ordering = ["-id"]
    readonly_fields = [
        "id", "kind", "workspace", "goldens", "editors", "column_names", "created_at", "deleted_at",
    ]  # fmt: skip
    fields = ["name", "alias", "description", "owner", *readonly_fields]
    autocomplete_fields = ["owner"]
    inlines = [HoldInline]
    actions = ["trash", "restore", "recount"]

    def has_change_permission(self, request: HttpRequest, obj: Dataset | None = None) -> bool:
        return super().has_change_permission(request, obj) and not (obj and obj.deleted_at)

    @admin.display(description=_("Goldens"), ordering="total_cases")
    def goldens(self, dataset: Dataset) -> str:
        return list_link(f"{dataset.total_cases:,}", "goldens_golden", dataset=dataset.pk)

    @admin.display(description=_("Editors"))
    def editors(self, dataset: Dataset) -> str:
        names = ", ".join(map(str, dataset_editors(dataset))) or _("None")
        return list_link(names, "datasets_datasetuserpermission", content_object=dataset.pk)

    @admin.display(description=_("Custom columns"))
    def column_names(self, dataset: Dataset) -> str:
        return ", ".join(dataset.custom_columns)

    def save_model(self, request: HttpRequest, obj: Dataset, form: Any, change: bool) -> None:
        actor = operator(request)
        changes = {name: form.cleaned_data[name] for name in form.changed_data}
        if owner := changes.pop("owner", None):
            services.dataset_transfer(actor=actor, dataset=obj, username=owner.username)
        services.dataset_update(actor=actor, dataset=obj, **changes)

    def delete_model(self, request: HttpRequest, obj: Dataset) -> None:
        dataset_purge(actor=operator(request), dataset=obj)

    def describe_deletion(self, thing: Dataset) -> str:
        return _("%(name)s, for good, with its goldens, history and runs") % {"name": thing}

    @admin.action(description=_("Move to trash"), permissions=["change"])
    def trash(self, request: HttpRequest, queryset: QuerySet[Dataset]) -> None:
        for dataset in queryset.filter(deleted_at=None):
            services.dataset_trash(actor=operator(request), dataset=dataset)
            self.log_change(request, dataset, "Moved to the trash.")
        self.message_user(request, _("The datasets are in the trash."))

    @admin.action(description=_("Restore from trash"), permissions=["change"])
    def restore(self, request: HttpRequest, queryset: QuerySet[Dataset]) -> None:
        for dataset in queryset.exclude(deleted_at=None):
            services.dataset_restore(actor=operator(request), dataset=dataset)
            self.log_change(request, dataset, "Restored.")
        self.message_user(request, _("The datasets are restored."))

    @admin.action(description=_("Count the goldens again"), permissions=["change"])
    def recount(self, request: HttpRequest, queryset: QuerySet[Dataset]) -> None:
        wrong = sum(dataset_recount(dataset=dataset) for dataset in queryset)
        self.message_user(request, _("Counts corrected: %(number)s.") % {"number": wrong})


@admin.register(DatasetUserPermission)
class EditorAdmin(NoChanging, ServiceAdmin[DatasetUserPermission]):
    list_display = ["user", "dataset"]
    fields = autocomplete_fields = list_select_related = ("content_object", "user")
    search_fields = ["user__username", "content_object__name"]

    @admin.display(description=_("Dataset"), ordering="content_object__name")
    def dataset(self, grant: DatasetUserPermission) -> Dataset:
        return grant.content_object

    def get_form(self, *args: Any, **kwargs: Any) -> Any:
        return super().get_form(*args, labels={"content_object": _("Dataset")}, **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        dataset = obj.content_object
        self.set_editors(request, dataset, {*dataset_editors(dataset), obj.user})
        # The owner needs no grant, and gets none.
        if not (saved := dataset.grants.filter(user=obj.user).first()):
            raise Invalid(_("The owner may edit the dataset already."))
        obj.pk, obj.permission = saved.pk, saved.permission

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        dataset = obj.content_object
        self.set_editors(request, dataset, set(dataset_editors(dataset)) - {obj.user})

    def set_editors(self, request: HttpRequest, dataset: Dataset, users: set[Any]) -> None:
        names = [user.username for user in users if user.is_active]
        services.dataset_set_editors(actor=operator(request), dataset=dataset, usernames=names)
