"""Which goldens a list, an export, a bulk action or a run is about."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from django.db.models import Exists, Max, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _

from common.errors import Invalid
from datasets.models import Dataset
from datasets.workspaces.models import User
from goldens.columns import column_id_of
from goldens.models import Event, Revision, Version
from goldens.review.models import Assignment
from goldens.review.statuses import with_status
from goldens.search import holding, matching
from goldens.sorting import sort_keys
from goldens.tags import tags_pack

Rows = TypeVar("Rows", bound=QuerySet[Any])

ReviewStatus = Literal[
    "", "unassigned", "waiting", "short_handed", "needs_changes", "disputed", "rejected"
]
SORT_HELP = (
    "order, edited, finalized, must_pass, tags, a text or number field, or custom_columns.NAME. "
    "A leading - reverses it."
)


def _text(description: str) -> Any:
    return msgspec.Meta(description=description, max_length=1000, pattern="^[^\\x00]*$")


class GoldenFilter(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A misspelt name is refused: ignored, it would make a bulk action take every golden."""

    search: Annotated[str, _text("Part of any text, in any letter case or Unicode form.")] = ""
    finalized: bool | None = None
    must_pass: bool | None = None
    assignee: Annotated[str, _text("A username.")] = ""
    assigned: Annotated[bool | None, msgspec.Meta(description="To anybody.")] = None
    review: ReviewStatus = ""
    tag: Annotated[str, _text("A whole tag.")] = ""
    column: Annotated[str, _text("A custom column's name. Goes with `value`.")] = ""
    value: Annotated[str, _text("That column's whole text. Left out, it means empty.")] = ""
    batch: Annotated[str, _text("An import's id: what it added or changed.")] = msgspec.field(
        default="", name="import"
    )
    version: Annotated[str, _text("A version's id or name.")] = ""
    deleted: Annotated[bool, msgspec.Meta(description="Deleted goldens instead.")] = False
    sort: Annotated[str, _text(SORT_HELP)] = ""
    images: Literal["ids", "urls"] = "ids"


PARAMETERS = GoldenFilter.__struct_encode_fields__


def filter_parse(values: Any) -> GoldenFilter:
    try:
        return msgspec.convert(values, GoldenFilter, strict=False)
    except msgspec.ValidationError as error:
        message = _("The filter is not valid: %(cause)s") % {"cause": error}
        raise Invalid(message, field="filter") from None


def filter_of_query(query: Mapping[str, Any]) -> GoldenFilter:
    return filter_parse({name: query[name] for name in PARAMETERS if query.get(name)})


def unfiltered(dataset: Dataset, by: GoldenFilter, version: Version | None = None) -> QuerySet[Any]:
    if version and (by.deleted or by.review):
        raise Invalid(_("A version has no deleted goldens and no reviews."), field="version")
    if version:
        return version.entries.all()
    return dataset.goldens.deleted() if by.deleted else dataset.goldens.live()


def ordered(rows: Rows, dataset: Dataset, by: GoldenFilter, columns: list[dict[str, str]]) -> Rows:
    keys = sort_keys(dataset.kind, columns, by.sort) if by.sort else []
    if not by.deleted:
        return rows.order_by(*keys, "order")
    # Asked for the last event by id, PostgreSQL may walk all events for each golden.
    events = Event.objects.filter(golden=OuterRef("pk")).values("golden")
    deleted_at = Subquery(events.annotate(last=Max("created_at")).values("last"))
    return rows.order_by(*keys, deleted_at.desc(), "id")


def narrowed(rows: Rows, dataset: Dataset, by: GoldenFilter, columns: list[dict[str, str]]) -> Rows:
    """`rows` are goldens, or a version's entries."""
    golden = "golden" if by.version else "id"
    if by.finalized is not None:
        rows = rows.filter(finalized=by.finalized)
    if by.must_pass is not None:
        rows = rows.filter(must_pass=by.must_pass)
    if by.tag:
        rows = rows.filter(tags__has=tags_pack([by.tag]))
    if by.assignee:
        # Joined to the users, PostgreSQL expects everybody to have an equal, small share.
        person = User.objects.filter(username=by.assignee).values("pk")[:1]
        assigned = Assignment.objects.filter(dataset=dataset, user=Subquery(person))
        rows = rows.filter(**{f"{golden}__in": assigned.values("golden")})
    if by.assigned is not None:
        anybody = Exists(Assignment.objects.filter(golden=OuterRef(golden)))
        rows = rows.filter(anybody if by.assigned else ~anybody)
    if by.review:
        rows = with_status(rows, dataset, by.review)
    if by.column or by.value:
        rows = rows.filter(holding(column_id_of(columns, by.column, field="column"), by.value))
    if by.batch:
        written = Revision.objects.filter(batch=by.batch)
        rows = rows.filter(**{f"{golden}__in": written.values("golden")})
    if by.search:
        shown = {column["id"] for column in columns}  # a version's may be other than today's
        known = {*dataset.removed_column_ids, *(column["id"] for column in dataset.columns)}
        rows = rows.filter(matching(by.search, shown=shown, hidden=known - shown))
    return rows
