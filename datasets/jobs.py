from common.jobs.registry import every
from datasets.purging import purges_finish

every(seconds=600)(purges_finish)
