"""The tags of the design system."""

from datetime import datetime, timedelta
from typing import Any

from django import template
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils import formats, timezone
from django.utils.html import escape, format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from common import json

register = template.Library()

# Each status has a word and an icon, so that colour is never the only sign.
STATUSES = {
    "pending": (_("Pending"), "clock", ""),
    "running": (_("Running"), "loader-circle", "accent"),
    "succeeded": (_("Succeeded"), "circle-check", "success"),
    "failed": (_("Failed"), "circle-x", "danger"),
    "cancelled": (_("Cancelled"), "ban", ""),
    "passed": (_("Passed"), "circle-check", "success"),
    "errored": (_("Error"), "triangle-alert", "warning"),
    "skipped": (_("Skipped"), "circle-minus", ""),
    "draft": (_("Draft"), "circle-dashed", ""),
    "finalized": (_("Finalized"), "lock", "success"),
}
AVATAR_HUES = 6


@register.simple_tag
def icon(name: str, classes: str = "") -> str:
    return format_html(
        '<svg class="icon {}" aria-hidden="true"><use href="{}#{}"/></svg>',
        classes,
        static("vendor/lucide/icons.svg"),
        name,
    )


@register.simple_tag
def badge(label: object, icon_name: str = "", tone: str = "") -> str:
    symbol = icon(icon_name, "spin" if icon_name == "loader-circle" else "") if icon_name else ""
    return format_html('<span class="badge {}">{}{}</span>', tone, symbol, label)


@register.simple_tag
def status(name: str) -> str:
    return badge(*STATUSES[name])


@register.simple_tag
def avatar(named: object) -> str:
    name = str(named)
    return format_html(
        '<span class="avatar" data-initial="{}" data-hue="{}" aria-hidden="true"></span>',
        name[:1],
        sum(map(ord, name)) % AVATAR_HUES,
    )


@register.simple_tag
def person(user: object) -> str:
    return format_html('<span class="person">{}{}</span>', avatar(user), user) if user else "–"


@register.simple_tag
def when(moment: datetime | None) -> str:
    """A relative time within a day of now and a date beyond, with the exact time as a tooltip."""
    if not moment:
        return "–"
    local = timezone.localtime(moment)
    is_near = abs(timezone.now() - moment) < timedelta(days=1)
    return format_html(
        '<time class="nowrap" datetime="{}" title="{} {}">{}</time>',
        local.isoformat(timespec="seconds"),
        formats.date_format(local, "DATETIME_FORMAT"),
        local.tzname(),
        _relative(moment - timezone.now()) if is_near else formats.date_format(local),
    )


def _relative(distance: timedelta) -> str:
    """Django has `naturaltime`, but its Korean is misspaced and reads as a literal translation."""
    hours, minutes = divmod(abs(distance) // timedelta(minutes=1), 60)
    count, is_past = hours or minutes, distance < timedelta()
    if not count:
        return str(_("just now") if is_past else _("in a moment"))
    if is_past and hours:
        text = ngettext("%(count)s hour ago", "%(count)s hours ago", count)
    elif is_past:
        text = ngettext("%(count)s minute ago", "%(count)s minutes ago", count)
    elif hours:
        text = ngettext("in %(count)s hour", "in %(count)s hours", count)
    else:
        text = ngettext("in %(count)s minute", "in %(count)s minutes", count)
    return text % {"count": count}


@register.simple_tag
def disabled_because(reason: object) -> str:
    return format_html('aria-disabled="true" title="{}"', reason) if reason else ""


@register.inclusion_tag("components/code.html")
def code(text: str) -> dict[str, Any]:
    return {"text": text}


@register.inclusion_tag("components/search_box.html", takes_context=True)
def search_box(context: template.RequestContext, label: str) -> dict[str, Any]:
    return {"label": label, "value": context.request.GET.get("search", "")}


@register.inclusion_tag("components/pagination.html", takes_context=True)
def pagination(context: template.RequestContext, page: object) -> dict[str, Any]:
    return {"page": page, "query": context.request.GET}


@register.simple_block_tag
def empty(content: str, icon_name: str, title: str, text: str = "") -> str:
    return render_to_string(
        "components/empty.html",
        {"icon_name": icon_name, "title": title, "text": text, "actions": content},
    )


@register.filter
def json_data(value: Any, element_id: str) -> str:
    """`json_script` for goldens. That one spells each Korean letter in six characters."""
    data = json.encode(value).replace(b"<", rb"\u003C")  # all that could end the element
    return mark_safe(
        f'<script id="{escape(element_id)}" type="application/json">{data.decode()}</script>'
    )
