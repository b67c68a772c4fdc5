import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import common.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("datasets", "0001_initial"),
        ("evalruns", "0001_initial"),
        ("suites", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Schedule",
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
                ("choices", models.JSONField(default=dict, verbose_name="choices")),
                ("language", models.CharField(default="en", max_length=8, verbose_name="language")),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="created at"
                    ),
                ),
                (
                    "every_minutes",
                    models.PositiveIntegerField(null=True, verbose_name="every minutes"),
                ),
                ("cron", models.CharField(blank=True, max_length=200)),
                (
                    "timezone",
                    models.CharField(default="UTC", max_length=64, verbose_name="time zone"),
                ),
                (
                    "counted_from",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="counted from"
                    ),
                ),
                (
                    "next_run_at",
                    models.DateTimeField(db_index=True, null=True, verbose_name="next run"),
                ),
                (
                    "planned_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="planned at"
                    ),
                ),
                ("problem", models.TextField(blank=True, verbose_name="problem")),
                ("problem_at", models.DateTimeField(null=True, verbose_name="problem at")),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="created by",
                    ),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="schedules",
                        to="datasets.dataset",
                        verbose_name="dataset",
                    ),
                ),
                (
                    "last_run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="evalruns.run",
                        verbose_name="last run",
                    ),
                ),
                (
                    "suite",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="schedules",
                        to="suites.suite",
                        verbose_name="suite",
                    ),
                ),
            ],
            options={
                "verbose_name": "schedule",
                "verbose_name_plural": "schedules",
            },
        ),
    ]
