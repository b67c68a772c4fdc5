from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from common.jobs.models import Status
from datasets.signals import dataset_emptying
from evalruns.erasing import erase_from_results
from evalruns.health import suspects_from_runs
from evalruns.models import Origin, Run
from evalruns.removal import dataset_results_delete, removal_enqueue
from evalruns.signals import run_ended
from goldens.health.checks import check_outdate
from goldens.health.signals import asking_runs, erasing

asking_runs.connect(suspects_from_runs)
erasing.connect(erase_from_results)
post_delete.connect(removal_enqueue, Run)
dataset_emptying.connect(dataset_results_delete)


@receiver(run_ended)
def outdate_findings(run: Run, **signal: Any) -> None:
    if run.dataset_id and run.status == Status.SUCCEEDED and run.origin != Origin.TRIAL:
        check_outdate(run.dataset_id)
