"""Single sign-on. This module is imported only when a provider is configured.

A person is known by the provider's issuer and subject. A mail address never leads to an existing
account: its owner signs in and connects it.
"""

import logging
import re
from itertools import chain, count
from typing import Any

from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from allauth.socialaccount.providers.base import AuthError
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from requests import RequestException

from common.addresses import absolute_url
from common.errors import Conflict, Denied, Refusal, Unauthenticated
from datasets.workspaces.actions import Action
from datasets.workspaces.actor import Actor, visitor
from datasets.workspaces.audit import audit_record
from datasets.workspaces.invitations import invitation_redeem
from datasets.workspaces.models import User
from datasets.workspaces.selectors import user_named
from datasets.workspaces.users import require_operator

logger = logging.getLogger(__name__)


class ProviderFailed(Refusal):
    status, code = 502, "PROVIDER_FAILED"


class Protocol(OpenIDConnectOAuth2Adapter):
    def get_callback_url(self, request: HttpRequest, app: Any) -> str:
        return absolute_url(reverse("oidc-callback"), request)


class Provider(OpenIDConnectProvider):
    oauth2_adapter_class = Protocol


def authorization_url(request: HttpRequest, next_url: str | None, **purpose: Any) -> str:
    """Where the browser goes. `purpose` may be `invitation` (its digest) or `connect` (a user)."""
    provider = Provider(request, app=Protocol(request, settings.OIDC_ISSUER).get_provider().app)
    try:
        return provider.redirect(request, "login", next_url, data=purpose).url
    except (RequestException, KeyError) as error:
        raise _failed(error) from None


def finish(request: HttpRequest) -> HttpResponse:
    try:
        return OAuth2CallbackView.adapter_view(Protocol(request, settings.OIDC_ISSUER))(request)
    except RequestException as error:
        raise _failed(error) from None


def _lapsed() -> Refusal:
    return Unauthenticated(_("The sign-in was cancelled or took too long. Start again."))


def _failed(cause: object) -> Refusal:
    logger.error("Single sign-on failed: %r", cause)
    message = _("Signing in with %(provider)s failed. The server's log has the cause.")
    return ProviderFailed(message % {"provider": settings.OIDC_NAME})


class SocialAccountAdapter(DefaultSocialAccountAdapter):
    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: Any, exception: Any, extra_context: Any
    ) -> None:
        # A provider that fails before the browser has left gives an exception and no state.
        if exception is None and "state" not in extra_context:
            raise _lapsed()
        if error == AuthError.CANCELLED:  # `access_denied`, which providers send for both
            message = _(
                "The sign-in was cancelled, or %(provider)s does not let you use Goldbench. "
                "If you did not cancel it, ask whoever manages %(provider)s."
            )
            raise Unauthenticated(message % {"provider": settings.OIDC_NAME})
        raise _failed(
            (exception and (exception.__cause__ or exception)) or request.GET.get("error")
        )

    @transaction.atomic
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """Leaves the login with a saved account, or refuses; allauth's sign-up never starts."""
        sociallogin.state.pop("id_token", None)  # or allauth would keep it in the session
        purpose = sociallogin.state["data"]
        if "connect" in purpose:
            _connect(request, sociallogin, purpose["connect"])
        elif not sociallogin.is_existing:
            _sign_up(request, sociallogin, is_invited="invitation" in purpose)
        if "invitation" in purpose and sociallogin.user.is_active:
            actor = visitor(request, sociallogin.user)
            invitation_redeem(actor=actor, secret_digest=purpose["invitation"])


def _connect(request: HttpRequest, login: SocialLogin, user_id: int) -> None:
    if request.user.pk != user_id:
        raise _lapsed()
    if not login.is_existing:
        _attach(request, login, User.objects.get(pk=user_id))
    elif login.user.pk != user_id:
        raise Conflict(_("That identity is connected to another account already."))


def _sign_up(request: HttpRequest, login: SocialLogin, *, is_invited: bool) -> None:
    email = next((given.email for given in login.email_addresses if given.verified), "")
    if email and User.objects.filter(email__iexact=email).exists():
        message = _(
            "An account here has your mail address. Sign in with its password, and connect "
            "%(provider)s on its Account page."
        )
        raise Conflict(message % {"provider": settings.OIDC_NAME})
    admitted = {"*", email.rpartition("@")[2].lower()} & set(settings.OIDC_SIGNUP)
    if not (is_invited or admitted):
        message = _(
            "You have no account here yet. Ask your team for an invitation link. If you have one "
            "with a password, sign in with that, and connect %(provider)s on its Account page."
        )
        raise Denied(message % {"provider": settings.OIDC_NAME})
    user = User(username=_free_name(login.user.username or login.user.email), email=email)
    user.set_unusable_password()
    _attach(request, login, user)


def _attach(request: HttpRequest, login: SocialLogin, user: User) -> None:
    login.user = user
    login.save(request, connect=True)
    audit_record(actor=visitor(request, user), action=Action.PROVIDER_CONNECTED, subject=user)


@transaction.atomic
def identity_remove(*, actor: Actor, identity: SocialAccount) -> None:
    require_operator(actor)
    audit_record(actor=actor, action=Action.PROVIDER_REMOVED, subject=identity.user)
    identity.delete()


def _free_name(wish: str) -> str:
    stem = re.sub(r"[^\w.+-]", "", User.normalize_username(wish).partition("@")[0])[:100] or "user"
    names = chain([stem], (f"{stem}{number}" for number in count(2)))
    return next(name for name in names if not user_named(name))
