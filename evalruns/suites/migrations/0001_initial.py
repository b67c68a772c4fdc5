import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import common.ids
import evalruns.suites.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("targets", "0001_initial"),
        ("workspaces", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Suite",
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
                ("metrics", models.JSONField(verbose_name="metrics")),
                (
                    "language",
                    models.CharField(
                        choices=evalruns.suites.models.languages,
                        default="en",
                        max_length=10,
                        verbose_name="language of the reasons",
                    ),
                ),
                (
                    "max_turns",
                    models.PositiveSmallIntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="most turns",
                    ),
                ),
                (
                    "repetitions",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="repetitions",
                    ),
                ),
                (
                    "margin",
                    models.FloatField(
                        default=0.02,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="margin",
                    ),
                ),
                (
                    "min_pass_rate",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="lowest pass rate",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("updated_at", models.DateTimeField(auto_now=True, verbose_name="updated at")),
                (
                    "judge",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="targets.target",
                        verbose_name="judge",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owner",
                    ),
                ),
                (
                    "simulated_user",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="targets.target",
                        verbose_name="simulated user",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="targets.target",
                        verbose_name="target",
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
                "verbose_name": "suite",
                "verbose_name_plural": "suites",
                "constraints": [
                    models.UniqueConstraint(
                        models.F("workspace"),
                        models.F("name"),
                        name="suite_name_unique_in_workspace",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("workspace", None)),
                        fields=("owner", "name"),
                        name="suite_name_unique_among_personal",
                    ),
                ],
            },
        ),
    ]
