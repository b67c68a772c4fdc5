"""Leaving for the OpenID Connect provider, and coming back."""

from types import ModuleType
from typing import Any

from allauth.account.utils import get_next_redirect_url
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from common.errors import NotFound, Refusal


def _oidc() -> ModuleType:
    if not settings.OIDC_ISSUER:
        raise NotFound
    from datasets.workspaces import oidc

    return oidc


def provider_name() -> str:
    """Empty without a provider."""
    return settings.OIDC_NAME if settings.OIDC_ISSUER else ""


def leave(request: HttpRequest, next_url: str | None = None, **purpose: Any) -> HttpResponse:
    # A page rather than a redirect: the content security policy lets no form end on another site.
    url = _oidc().authorization_url(request, next_url, **purpose)
    response = render(request, "account/leaving.html", {"url": url, "provider": provider_name()})
    response["Refresh"] = f"0; url={url}"
    return response


@login_not_required
@require_POST
@never_cache
def start(request: HttpRequest) -> HttpResponse:
    return leave(request, get_next_redirect_url(request))


@login_not_required
@require_GET
@never_cache
def callback(request: HttpRequest) -> HttpResponse:
    oidc = _oidc()
    try:
        return oidc.finish(request)
    except Refusal as refusal:
        # Not the usual error page, whose "Go back" would lead to the provider and here again.
        return render(request, "account/refused.html", {"refusal": refusal}, status=refusal.status)
