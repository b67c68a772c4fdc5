import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import common.ids
import evalruns.targets.types


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("workspaces", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="AllowedHost",
            fields=[
                (
                    "id",
                    common.ids.IdField(
                        default=common.ids.new_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("host", models.CharField(max_length=300, unique=True, verbose_name="host")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="created at")),
                (
                    "allowed_by",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="allowed by",
                    ),
                ),
            ],
            options={
                "verbose_name": "allowed host",
                "verbose_name_plural": "allowed hosts",
                "ordering": ["host"],
            },
        ),
        migrations.CreateModel(
            name="Target",
            fields=[
                (
                    "id",
                    common.ids.IdField(
                        default=common.ids.new_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("name", models.CharField(max_length=255, verbose_name="name")),
                (
                    "type",
                    models.CharField(
                        choices=evalruns.targets.types.type_choices,
                        max_length=20,
                        verbose_name="type",
                    ),
                ),
                ("url", models.CharField(max_length=4000, verbose_name="URL")),
                ("sealed_secrets", models.TextField(blank=True, editable=False)),
                (
                    "header_names",
                    models.JSONField(default=list, editable=False, verbose_name="header names"),
                ),
                (
                    "has_api_key",
                    models.BooleanField(
                        default=False, editable=False, verbose_name="has an API key"
                    ),
                ),
                ("variables", models.JSONField(default=list, editable=False)),
                (
                    "method",
                    models.CharField(
                        choices=[("POST", "POST"), ("GET", "GET"), ("PUT", "PUT")],
                        default="POST",
                        max_length=4,
                        verbose_name="method",
                    ),
                ),
                ("body", models.JSONField(blank=True, null=True, verbose_name="body")),
                (
                    "body_format",
                    models.CharField(
                        choices=[("json", "JSON"), ("form", "Form fields")],
                        default="json",
                        max_length=4,
                        verbose_name="send as",
                    ),
                ),
                (
                    "output_path",
                    models.CharField(blank=True, max_length=500, verbose_name="answer"),
                ),
                (
                    "context_path",
                    models.CharField(blank=True, max_length=500, verbose_name="retrieved passages"),
                ),
                (
                    "tools_path",
                    models.CharField(blank=True, max_length=500, verbose_name="tool calls"),
                ),
                (
                    "input_tokens_path",
                    models.CharField(blank=True, max_length=500, verbose_name="input tokens"),
                ),
                (
                    "output_tokens_path",
                    models.CharField(blank=True, max_length=500, verbose_name="output tokens"),
                ),
                (
                    "state_path",
                    models.CharField(
                        blank=True, max_length=500, verbose_name="state for the next turn"
                    ),
                ),
                (
                    "stream_mode",
                    models.CharField(
                        choices=[
                            ("join", "Join the pieces of all events"),
                            ("last", "Take the last event that has one"),
                        ],
                        default="join",
                        max_length=4,
                        verbose_name="a streamed answer",
                    ),
                ),
                ("model", models.CharField(blank=True, max_length=255, verbose_name="model")),
                ("system_prompt", models.TextField(blank=True, verbose_name="system prompt")),
                ("prompt", models.TextField(default="{{input}}", verbose_name="prompt")),
                (
                    "parameters",
                    models.JSONField(blank=True, default=dict, verbose_name="parameters"),
                ),
                (
                    "concurrency",
                    models.PositiveSmallIntegerField(
                        default=4,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(256),
                        ],
                        verbose_name="calls at once",
                    ),
                ),
                (
                    "calls_per_minute",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="calls a minute",
                    ),
                ),
                (
                    "timeout",
                    models.FloatField(
                        default=60,
                        validators=[
                            django.core.validators.MinValueValidator(0.1),
                            django.core.validators.MaxValueValidator(1800),
                        ],
                        verbose_name="timeout, in seconds",
                    ),
                ),
                (
                    "retries",
                    models.PositiveSmallIntegerField(
                        default=3,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10),
                        ],
                        verbose_name="retries",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("updated_at", models.DateTimeField(auto_now=True, verbose_name="updated at")),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owner",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="workspaces.workspace",
                        verbose_name="workspace",
                    ),
                ),
            ],
            options={
                "verbose_name": "target",
                "verbose_name_plural": "targets",
            },
        ),
    ]
