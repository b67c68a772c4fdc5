from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from common.text import MAX_NAME
from datasets.workspaces.scopes import Scoped, ScopedQuerySet
from evalruns.targets.models import Target, between

ROLES = ("target", "judge", "simulated_user")
MAX_REPETITIONS = 100

# A target can be deleted while somebody's personal suite still names it. The id then stays, so
# that the suite says what is wrong instead of quietly scoring stored outputs.
KEPT_ID: dict[str, Any] = {"blank": True, "db_constraint": False, "related_name": "+"}


def languages() -> list[tuple[str, Any]]:
    return list(settings.LANGUAGES)


class Suite(Scoped):
    """How to evaluate: what to call, and how to score what comes back."""

    name = models.CharField(_("name"), max_length=MAX_NAME)
    target = models.ForeignKey(
        Target, models.DO_NOTHING, null=True, verbose_name=_("target"), **KEPT_ID
    )
    judge = models.ForeignKey(
        Target, models.DO_NOTHING, null=True, verbose_name=_("judge"), **KEPT_ID
    )
    simulated_user = models.ForeignKey(
        Target, models.DO_NOTHING, null=True, verbose_name=_("simulated user"), **KEPT_ID
    )
    metrics = models.JSONField(_("metrics"))
    language = models.CharField(
        _("language of the reasons"), max_length=10, choices=languages, default="en"
    )
    max_turns = models.PositiveSmallIntegerField(
        _("most turns"), default=10, validators=between(1, 100)
    )
    repetitions = models.PositiveSmallIntegerField(
        _("repetitions"), default=1, validators=between(1, MAX_REPETITIONS)
    )
    margin = models.FloatField(_("margin"), default=0.02, validators=between(0, 1))
    min_pass_rate = models.FloatField(
        _("lowest pass rate"), null=True, blank=True, validators=between(0, 1)
    )
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(_("updated at"), auto_now=True)

    objects = ScopedQuerySet["Suite"].as_manager()

    class Meta:
        verbose_name = _("suite")
        verbose_name_plural = _("suites")
        constraints = [
            models.UniqueConstraint("workspace", "name", name="suite_name_unique_in_workspace"),
            models.UniqueConstraint(
                fields=["owner", "name"],
                condition=models.Q(workspace=None),
                name="suite_name_unique_among_personal",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_implicit(self) -> bool:
        """It only groups runs that the DeepEval SDK scored, so it is not listed and cannot run."""
        return self.metrics == []
