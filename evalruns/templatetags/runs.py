"""How a run's figures and texts are shown."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.formats import number_format
from django.utils.html import escape, format_html, format_html_join
from django.utils.translation import gettext as _

from common.forms import refusal_of
from common.templatetags.ui import STATUSES
from datasets.workspaces.actor import Actor
from evalruns.access import require_control
from evalruns.selectors import run_get
from evalruns.statistics import percent
from goldens.images import PLACEHOLDER

register = template.Library()
register.filter(percent)

EXCERPT = 400
BAR_HEIGHT = 48


@register.filter
def duration(seconds: float) -> str:
    if seconds < 60:
        places = 1 if seconds < 10 else 0
        return _("%(seconds)s s") % {"seconds": number_format(round(seconds, places), places)}
    minutes, rest = divmod(round(seconds), 60)
    if minutes < 60:
        return _("%(minutes)s min %(seconds)s s") % {"minutes": minutes, "seconds": rest}
    return _("%(hours)s h %(minutes)s min") % {"hours": minutes // 60, "minutes": minutes % 60}


@register.filter
def status_word(name: str) -> str:
    return _("Unfinished") if name == "pending" else str(STATUSES[name][0])


@register.filter
def headline(error: str) -> str:
    return error.partition("\n")[0]


@register.filter
def below_headline(error: str) -> str:
    return error.partition("\n")[2]


@register.simple_tag
def cannot_cancel(actor: Actor, run_id: str) -> str:
    return refusal_of(lambda: require_control(actor, run_get(actor, run_id)))


@register.filter
def excerpt(text: str | None) -> str:
    """The start of a text, with thumbnails in place of its images."""
    pieces = PLACEHOLDER.split(text or "")[:7]
    return format_html_join("", "{}", ([_piece(n, piece)] for n, piece in enumerate(pieces)))


def _piece(place: int, piece: str) -> str:
    if place % 2 == 0:
        return escape(piece[:EXCERPT])
    address = reverse("image", kwargs={"image_id": piece})
    return format_html('<img class="thumb" src="{}" alt="{}" loading="lazy">', address, _("Image"))


@register.inclusion_tag("runs/histogram.html")
def histogram(metric: dict[str, Any]) -> dict[str, Any]:
    counts = metric["histogram"]
    bars = []
    for place, count in enumerate(counts):
        height = max(round(BAR_HEIGHT * count / max(counts)), 2) if count else 0
        low, high = place / len(counts), (place + 1) / len(counts)
        # Failures are the lowest scores. The bin that the threshold cuts may hold both kinds.
        failures = metric["failed"] - sum(counts[:place])
        tone = "pass" if failures <= 0 else "fail" if failures >= count else "mixed"
        bars.append(
            {"x": place * 20 + 1, "y": BAR_HEIGHT - height, "height": height, "tone": tone}
            | {"low": low, "high": high, "count": count}
        )
    return {"bars": bars, "metric": metric, "threshold_x": round(metric["threshold"] * 198) + 1}
