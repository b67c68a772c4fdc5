from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from common.ids import Identified
from common.text import MAX_NAME
from datasets.workspaces.models import User
from datasets.workspaces.scopes import Scoped, ScopedQuerySet
from evalruns.targets.specs import TargetSpec
from evalruns.targets.types import TYPES, type_choices

MAX_PATH = 500


def between(lowest: float, highest: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(lowest), MaxValueValidator(highest)]


class Target(Scoped):
    """An app or a model that can be called."""

    class Method(models.TextChoices):
        POST = "POST", "POST"
        GET = "GET", "GET"
        PUT = "PUT", "PUT"

    class BodyFormat(models.TextChoices):
        JSON = "json", "JSON"
        FORM = "form", _("Form fields")

    class StreamMode(models.TextChoices):
        JOIN = "join", _("Join the pieces of all events")
        LAST = "last", _("Take the last event that has one")

    name = models.CharField(_("name"), max_length=MAX_NAME)
    type = models.CharField(_("type"), max_length=20, choices=type_choices)
    url = models.CharField("URL", max_length=4000)

    sealed_secrets = models.TextField(blank=True, editable=False)
    # What may be known of the secrets and the templates without unsealing anything.
    header_names = models.JSONField(_("header names"), default=list, editable=False)
    has_api_key = models.BooleanField(_("has an API key"), default=False, editable=False)
    variables = models.JSONField(default=list, editable=False)

    method = models.CharField(_("method"), max_length=4, choices=Method, default=Method.POST)
    body = models.JSONField(_("body"), null=True, blank=True)
    body_format = models.CharField(
        _("send as"), max_length=4, choices=BodyFormat, default=BodyFormat.JSON
    )
    output_path = models.CharField(_("answer"), max_length=MAX_PATH, blank=True)
    context_path = models.CharField(_("retrieved passages"), max_length=MAX_PATH, blank=True)
    tools_path = models.CharField(_("tool calls"), max_length=MAX_PATH, blank=True)
    input_tokens_path = models.CharField(_("input tokens"), max_length=MAX_PATH, blank=True)
    output_tokens_path = models.CharField(_("output tokens"), max_length=MAX_PATH, blank=True)
    state_path = models.CharField(_("state for the next turn"), max_length=MAX_PATH, blank=True)
    stream_mode = models.CharField(
        _("a streamed answer"), max_length=4, choices=StreamMode, default=StreamMode.JOIN
    )

    model = models.CharField(_("model"), max_length=MAX_NAME, blank=True)
    system_prompt = models.TextField(_("system prompt"), blank=True)
    prompt = models.TextField(_("prompt"), default="{{input}}")
    parameters = models.JSONField(_("parameters"), default=dict, blank=True)

    concurrency = models.PositiveSmallIntegerField(
        _("calls at once"), default=4, validators=between(1, 256)
    )
    calls_per_minute = models.PositiveIntegerField(
        _("calls a minute"), null=True, blank=True, validators=between(1, 1_000_000)
    )
    timeout = models.FloatField(_("timeout, in seconds"), default=60, validators=between(0.1, 1800))
    retries = models.PositiveSmallIntegerField(_("retries"), default=3, validators=between(0, 10))

    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(_("updated at"), auto_now=True)

    objects = ScopedQuerySet["Target"].as_manager()

    class Meta:
        verbose_name = _("target")
        verbose_name_plural = _("targets")

    def __str__(self) -> str:
        return self.name

    @property
    def is_model(self) -> bool:
        return TYPES[self.type].is_model

    @property
    def spec(self) -> TargetSpec:
        return TargetSpec(**{name: getattr(self, name) for name in TargetSpec.__struct_fields__})


class AllowedHost(Identified):
    """A host or network that is not public, and that a superuser lets outbound calls reach."""

    host = models.CharField(_("host"), max_length=300, unique=True)
    allowed_by = models.ForeignKey(
        User, null=True, editable=False, on_delete=models.SET_NULL, verbose_name=_("allowed by")
    )
    created_at = models.DateTimeField(_("created at"), auto_now_add=True)

    class Meta:
        verbose_name = _("allowed host")
        verbose_name_plural = _("allowed hosts")
        ordering = ["host"]

    def __str__(self) -> str:
        return self.host
