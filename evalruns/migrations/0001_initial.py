import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import common.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("datasets", "0001_initial"),
        ("goldens", "0001_initial"),
        ("suites", "0001_initial"),
        ("workspaces", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("order", models.PositiveIntegerField()),
                ("must_pass", models.BooleanField(default=False)),
                ("tags", models.TextField(default="\n")),
                ("repetition", models.PositiveSmallIntegerField()),
                (
                    "state",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Failed"),
                            (1, "Errored"),
                            (2, "Skipped"),
                            (3, "Passed"),
                            (4, "Pending"),
                        ],
                        default=4,
                    ),
                ),
                ("scores", models.TextField(default="[]")),
                (
                    "golden",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="goldens.golden",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="goldens.revision",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Detail",
            fields=[
                (
                    "result",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="detail",
                        serialize=False,
                        to="evalruns.result",
                    ),
                ),
                ("outcome", models.TextField()),
                ("content", models.TextField(null=True)),
                ("folded", models.TextField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Run",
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
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting"),
                            ("running", "Running"),
                            ("succeeded", "Finished"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="pending",
                        max_length=9,
                        verbose_name="status",
                    ),
                ),
                ("error", models.TextField(blank=True, verbose_name="error")),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="created at"
                    ),
                ),
                (
                    "started_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="started at"),
                ),
                (
                    "finished_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="finished at"),
                ),
                ("language", models.CharField(default="en", editable=False, max_length=8)),
                ("lease", models.CharField(blank=True, editable=False, max_length=32)),
                (
                    "leased_until",
                    models.DateTimeField(editable=False, null=True, verbose_name="leased until"),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("manual", "On demand"),
                            ("trial", "Trial"),
                            ("schedule", "Scheduled"),
                            ("rescore", "Scored again"),
                            ("upload", "Uploaded"),
                        ],
                        default="manual",
                        max_length=8,
                        verbose_name="origin",
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=255, verbose_name="label")),
                ("recorded_plan", models.JSONField(verbose_name="recorded plan")),
                ("choices", models.JSONField(default=dict, verbose_name="choices")),
                ("hyperparameters", models.JSONField(default=dict)),
                ("columns", models.JSONField(default=list)),
                ("version_name", models.CharField(blank=True, max_length=255)),
                ("locks_goldens", models.BooleanField(default=False, verbose_name="locks goldens")),
                ("token_cap", models.PositiveBigIntegerField(null=True, verbose_name="token cap")),
                ("full_total", models.PositiveBigIntegerField(null=True)),
                ("total", models.PositiveIntegerField(default=0, verbose_name="total")),
                ("passed", models.PositiveIntegerField(default=0, verbose_name="passed")),
                ("failed", models.PositiveIntegerField(default=0, verbose_name="failed")),
                ("errored", models.PositiveIntegerField(default=0, verbose_name="errored")),
                ("skipped", models.PositiveIntegerField(default=0, verbose_name="skipped")),
                ("tally", models.JSONField(default=dict)),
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
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="datasets.dataset",
                        verbose_name="dataset",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="evalruns.run",
                    ),
                ),
                (
                    "suite",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="runs",
                        to="suites.suite",
                        verbose_name="suite",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
            options={
                "verbose_name": "run",
                "verbose_name_plural": "runs",
            },
        ),
        migrations.CreateModel(
            name="Removal",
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
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting"),
                            ("running", "Running"),
                            ("succeeded", "Finished"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="pending",
                        max_length=9,
                        verbose_name="status",
                    ),
                ),
                ("error", models.TextField(blank=True, verbose_name="error")),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="created at"
                    ),
                ),
                (
                    "started_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="started at"),
                ),
                (
                    "finished_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="finished at"),
                ),
                ("language", models.CharField(default="en", editable=False, max_length=8)),
                ("lease", models.CharField(blank=True, editable=False, max_length=32)),
                (
                    "leased_until",
                    models.DateTimeField(editable=False, null=True, verbose_name="leased until"),
                ),
                ("run_id", common.ids.IdField(max_length=32)),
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="result",
            name="run",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="results",
                to="evalruns.run",
            ),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(
                fields=["run", "order", "repetition", "state"], name="evalruns_re_run_id_b26927_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(
                fields=["run", "state", "order", "repetition"], name="evalruns_re_run_id_126dc5_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["dataset", "id"], name="evalruns_ru_dataset_26a802_idx"),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.UniqueConstraint(
                fields=("run", "golden", "repetition"), name="one_result"
            ),
        ),
    ]
