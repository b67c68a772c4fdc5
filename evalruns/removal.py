"""A deleted run is gone at once. Its results, which nothing leads to any more, follow in steps."""

from typing import Any

from django.db.models import QuerySet

from common.jobs.services import job_enqueue
from common.steps import delete_in_steps
from datasets.models import Dataset
from evalruns.models import Detail, Removal, Result, Run


def removal_enqueue(instance: Run, **signal: Any) -> None:
    # In an index's order, or PostgreSQL may go through other runs' results to find one.
    if instance.results.order_by("order").first():
        job_enqueue(Removal(run_id=instance.pk))


def dataset_results_delete(dataset: Dataset, **signal: Any) -> None:
    results_delete(Result.objects.filter(run__dataset=dataset))


def results_delete(results: QuerySet[Result]) -> None:
    delete_in_steps(results, lambda keys: Detail.objects.filter(result__in=keys))
