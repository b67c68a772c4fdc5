from typing import Any

from django.dispatch import receiver

from common.jobs.models import Status
from common.steps import delete_in_steps
from datasets.models import Dataset
from datasets.signals import dataset_emptying
from evalruns.erasing import erase_from_results
from evalruns.health import suspects_from_runs
from evalruns.models import Detail, Origin, Result, Run
from evalruns.signals import run_ended
from goldens.health.checks import check_outdate
from goldens.health.signals import asking_runs, erasing

asking_runs.connect(suspects_from_runs)
erasing.connect(erase_from_results)


@receiver(run_ended)
def outdate_findings(run: Run, **signal: Any) -> None:
    if run.dataset_id and run.status == Status.SUCCEEDED and run.origin != Origin.TRIAL:
        check_outdate(run.dataset_id)


@receiver(dataset_emptying)
def delete_results(*, dataset: Dataset, **signal: Any) -> None:
    results = Result.objects.filter(run__dataset=dataset)
    delete_in_steps(results, lambda keys: Detail.objects.filter(result__in=keys))
