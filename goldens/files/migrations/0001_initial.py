import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import common.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("datasets", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Import",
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
                ("file_name", models.CharField(max_length=255, verbose_name="file")),
                ("choices", models.JSONField(verbose_name="choices")),
                ("dry_run", models.BooleanField(default=False, verbose_name="dry run")),
                ("layout", models.JSONField(default=dict, verbose_name="layout")),
                ("mapping", models.JSONField(default=dict, verbose_name="mapping")),
                ("signature", models.CharField(blank=True, db_index=True, max_length=64)),
                ("progress", models.FloatField(default=0, verbose_name="progress")),
                ("rows", models.PositiveIntegerField(default=0, verbose_name="rows")),
                ("added", models.PositiveIntegerField(default=0, verbose_name="new")),
                ("updated", models.PositiveIntegerField(default=0, verbose_name="changed")),
                ("unchanged", models.PositiveIntegerField(default=0, verbose_name="unchanged")),
                ("duplicates", models.PositiveIntegerField(default=0, verbose_name="duplicates")),
                ("locked", models.PositiveIntegerField(default=0, verbose_name="finalized")),
                (
                    "stale",
                    models.PositiveIntegerField(default=0, verbose_name="changed since the export"),
                ),
                (
                    "invalid",
                    models.PositiveIntegerField(default=0, verbose_name="rows with errors"),
                ),
                ("examples", models.JSONField(default=dict)),
                ("health", models.JSONField(default=dict, verbose_name="health")),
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
                        related_name="imports",
                        to="datasets.dataset",
                        verbose_name="dataset",
                    ),
                ),
            ],
            options={
                "verbose_name": "import",
                "verbose_name_plural": "imports",
            },
        ),
        migrations.CreateModel(
            name="RowError",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("row", models.PositiveBigIntegerField(null=True, verbose_name="row")),
                ("column", models.TextField(null=True, verbose_name="column")),
                ("message", models.TextField(verbose_name="message")),
                ("outcome", models.CharField(max_length=10, verbose_name="outcome")),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="errors",
                        to="files.import",
                        verbose_name="import",
                    ),
                ),
            ],
            options={
                "verbose_name": "row error",
                "verbose_name_plural": "row errors",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Upload",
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
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="created at"
                    ),
                ),
                ("name", models.CharField(max_length=255, verbose_name="name")),
                ("size", models.PositiveBigIntegerField(verbose_name="size")),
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
                        related_name="uploads",
                        to="datasets.dataset",
                        verbose_name="dataset",
                    ),
                ),
            ],
            options={
                "verbose_name": "upload",
                "verbose_name_plural": "uploads",
            },
        ),
        migrations.AddField(
            model_name="import",
            name="upload",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="imports",
                to="files.upload",
                verbose_name="upload",
            ),
        ),
    ]
