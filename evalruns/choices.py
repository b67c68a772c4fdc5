"""What a person or a schedule chooses for a run, and the goldens and plan that follow from it."""

from copy import copy
from itertools import starmap
from typing import Any

import msgspec
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from common import json
from common.errors import Invalid, NotFound
from common.streaming import raw_rows
from datasets.models import Dataset, Kind
from datasets.workspaces.actor import Actor
from evalruns.suites.models import Suite
from evalruns.suites.plans import Calls, plan_for
from goldens.filters import filter_parse
from goldens.review.statuses import without_rejected
from goldens.selectors import Listing

MAX_RESULTS = 1_000_000
TRIAL_GOLDENS = 20


class Choices(msgspec.Struct, frozen=True, kw_only=True):
    version: str | None = None
    filter: dict[str, Any] = {}
    include_drafts: bool = False
    sample: int | None = None
    repetitions: int | None = None
    target: str | None = None
    label: str = ""
    lock: bool | None = None
    token_cap: int | None = None

    def to_json(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)


class Selection:
    """Refuses choices that cannot run. To start a run, make it under the dataset's lock."""

    def __init__(self, actor: Actor, dataset: Dataset, suite: Suite, choices: Choices) -> None:
        by = filter_parse(choices.filter)
        if by.deleted:
            raise Invalid(_("Deleted goldens cannot be run. Restore them first."), field="filter")
        try:
            self.listing = Listing(
                dataset, msgspec.structs.replace(by, version=choices.version or by.version)
            )
        except NotFound:
            raise Invalid(_("The dataset has no such version."), field="version") from None
        self.choices, self.version = choices, self.listing.version
        self.rows: QuerySet[Any] = self.listing.rows.order_by()
        if choices.include_drafts:
            self.rows = without_rejected(self.rows, dataset)
        else:
            self.rows = self.rows.filter(finalized=True)

        as_it_was = copy(dataset)
        as_it_was.columns = self.listing.columns
        plan = plan_for(actor=actor, suite=suite, dataset=as_it_was, target_id=choices.target)
        self.plan = msgspec.structs.replace(
            plan, repetitions=choices.repetitions or plan.repetitions
        )

    def count(self) -> int:
        """How many goldens are to run: at least one."""
        matching = self.rows.count()
        if not matching:
            raise Invalid(self._why_none())
        goldens = min(matching, self.choices.sample or matching)
        if goldens * self.plan.repetitions > MAX_RESULTS:
            message = _("A run has at most %(most)s results. Use a sample, or fewer repetitions.")
            raise Invalid(message % {"most": f"{MAX_RESULTS:,}"}, field="repetitions")
        return goldens

    def _why_none(self) -> str:
        if self.listing.rows.exists():
            return _(
                "None of these goldens is finalized. Finalize some, or include drafts "
                "(“include_drafts”)."
            )
        if (self.version or self.listing.dataset).total_cases:
            return _("No golden matches the filter. Widen it, or leave it out.")
        return _("There is no golden to run. Add or import some, and finalize them.")

    def calls(self, goldens: int) -> Calls:
        """The most calls that so many of the goldens make, in all their repetitions."""
        turns: list[int] = []
        if self.plan.target and self.plan.kind == Kind.MULTI_TURN:
            contents = raw_rows(self.rows.values_list("revision__content"))
            turns = sorted(starmap(_user_turns, contents), reverse=True)[:goldens]
        once = msgspec.structs.astuple(self.plan.calls(goldens, turns))
        return Calls(*(calls * self.plan.repetitions for calls in once))


def _user_turns(content: str) -> int:
    return sum(turn["role"] == "user" for turn in json.decode(content).get("turns", ()))
