"""For finding who reviews what and what they said, and for removing a comment."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from datasets.workspaces.admin.base import (
    NoAdding,
    NoChanging,
    ReadOnly,
    ServiceAdmin,
    operator,
)
from goldens.review.comments import comment_delete
from goldens.review.models import Assignment, Comment, Decision


@admin.display(description=_("Golden ID"), ordering="golden_id")
def golden_id(row: Assignment | Decision | Comment) -> str:
    return row.golden_id


@admin.register(Assignment)
class AssignmentAdmin(ReadOnly, ServiceAdmin[Assignment]):
    list_display = [golden_id, "dataset", "user", "twice", "is_waiting"]
    list_filter = ["is_waiting", "twice"]
    list_select_related = ["dataset", "user"]
    search_fields = ["golden__id__exact", "user__username__exact", "dataset__name"]


@admin.register(Decision)
class DecisionAdmin(ReadOnly, ServiceAdmin[Decision]):
    list_display = [golden_id, "dataset", "author", "verdict", "is_current", "created_at"]
    list_filter = ["verdict", "is_current", "is_settlement"]
    list_select_related = ["dataset", "author"]
    search_fields = ["golden__id__exact", "author__username__exact", "dataset__name", "note"]


@admin.register(Comment)
class CommentAdmin(NoAdding, NoChanging, ServiceAdmin[Comment]):
    list_display = ["text", "dataset", golden_id, "author", "created_at"]
    list_select_related = ["dataset", "author"]
    search_fields = ["golden__id__exact", "author__username__exact", "dataset__name", "text"]

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        comment_delete(actor=operator(request), dataset=obj.dataset, comment=obj)
