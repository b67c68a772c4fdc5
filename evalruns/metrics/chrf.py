"""chrF (Popović, 2015) with its usual settings: orders 1 to 6, β = 2, and no white space."""

from collections import Counter

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.text import composed
from datasets.models import Kind
from evalruns.metrics.base import Case, Measure, Metric

LONGEST = 6
BETA = 2  # recall weighs twice as much as precision


class Chrf(Metric):
    type = "chrf"
    label = gettext_lazy("chrF")
    description = gettext_lazy(
        "How many runs of up to six characters the answer shares with the expected output. It "
        "measures wording, not correctness."
    )
    kinds = (Kind.SINGLE_TURN,)
    default_threshold = 0.5
    gates_by_default = False
    golden_fields = ("expected_output",)

    async def measure(self, case: Case) -> Measure:
        score = _chrf(_unspaced(case.output), _unspaced(case.expected_output))
        return Measure(score, _("chrF is %(points)s of 100.") % {"points": f"{100 * score:.1f}"})


def _chrf(actual: str, expected: str) -> float:
    """Orders that either text is too short for are left out of the means."""
    lengths = range(1, min(LONGEST, len(actual), len(expected)) + 1)
    precision = recall = 0.0
    for length in lengths:
        given, wanted = _grams(actual, length), _grams(expected, length)
        shared = (given & wanted).total()
        precision += shared / given.total()
        recall += shared / wanted.total()
    if not recall:
        return 0.0
    precision, recall = precision / len(lengths), recall / len(lengths)
    return (1 + BETA**2) * precision * recall / (BETA**2 * precision + recall)


def _grams(text: str, length: int) -> Counter[str]:
    return Counter([text[start : start + length] for start in range(len(text) - length + 1)])


def _unspaced(text: str) -> str:
    return "".join(composed(text).split())
