"""The one importer, behind the page, the job, the quick import and `push`."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from django.utils.translation import gettext as _

from common import json
from common.portions import portions_of
from datasets.access import require_edit
from datasets.models import Dataset
from datasets.workspaces.actor import Actor
from goldens.batches import Batch, NewState
from goldens.columns import columns_adopt
from goldens.fields import CUSTOM
from goldens.files.choices import UPDATE, Choices
from goldens.files.entries import Entry, EntryReader
from goldens.files.mapping import Mapping
from goldens.files.matching import Current, Duplicates, Matcher, Notes, plain_line_breaks
from goldens.files.pictures import Pictures
from goldens.files.readers.table import BadFile, Fault, Table, check_length
from goldens.files.report import Outcome, Problem, Report
from goldens.files.targets import FINALIZED, ID, MUST_PASS, REVISION, TAGS
from goldens.finalizing import goldens_finalize, goldens_unfinalize
from goldens.health.previews import Preview
from goldens.health.rules import Gate
from goldens.models import Golden
from goldens.stored import Stored, stored_with
from goldens.tags import NO_TAGS, tags_unpack

ROWS_AT_ONCE = 100


class Importer:
    """Run `read` to its end, staging `batch` when it is full. Then `publish`, under the lock."""

    def __init__(
        self, actor: Actor, dataset: Dataset, table: Table, choices: Choices, batch_id: str = ""
    ) -> None:
        self.actor, self.dataset, self.table, self.choices = actor, dataset, table, choices
        self.mapping = Mapping(dataset, table, choices)
        self.mapping.check()
        self.reader = EntryReader(self.mapping)
        self.pictures = Pictures(actor, dataset, table.images, dry_run=choices.dry_run)
        self.batch = Batch(actor, dataset, batch_id)
        self.report = Report(dataset)
        self.health = Preview(dataset) if choices.dry_run else None
        self.rows = 0
        self._gate = Gate(dataset)
        self._is_judged = dataset.has_rules or choices.dry_run
        self._duplicates: Duplicates | None = None
        self._writes = not choices.dry_run

    def read(self) -> Iterator[None]:
        """Checks every row, and pauses after every few."""
        with closing(Notes()) as notes:
            matcher = None
            if self.choices.mode == UPDATE:
                key = self.mapping.key_column()
                matcher = Matcher(self.dataset, key, self.reader.column_ids, notes)
            if self.choices.skip_duplicates:
                self._duplicates = Duplicates(self.dataset, notes)
            for rows in portions_of(self.table.rows, ROWS_AT_ONCE):
                entries = list(map(self._entry, rows))
                self.rows += len(entries)
                check_length(self.rows)
                matches = matcher.match(entries) if matcher else [None] * len(entries)
                for entry, current in zip(entries, matches, strict=True):
                    if current is None:
                        self.reader.complete(entry)
                if self._duplicates:
                    self._duplicates.expect(entries)
                for entry, current in zip(entries, matches, strict=True):
                    self._take(entry, current)
                yield
        if not self.rows:
            raise BadFile(_("The file has a header, but no rows below it."))

    def refusal(self) -> str:
        """Why nothing may be stored, once every row has been read."""
        bad, first = self.report.counts[Outcome.INVALID], self.report.first_error
        if first is None or (self.choices.skip_bad_rows and bad < self.rows):
            return ""
        where = _("Row %(row)s, column “%(column)s”") if first.column else _("Row %(row)s")
        return _("Nothing was imported. Rows with errors: %(count)s. %(where)s: %(cause)s") % {
            "count": f"{bad:,}",
            "where": where % {"row": first.row, "column": first.column},
            "cause": first.message,
        }

    def publish(self, dataset: Dataset) -> None:
        """The quick import creates its dataset only now, so this may be another object."""
        actor, batch, choices = self.actor, self.batch, self.choices
        batch.dataset = dataset
        require_edit(actor, dataset)
        columns_adopt(actor, dataset, self.reader.column_ids)
        if batch.changed:
            if choices.overwrite_finalized:
                unchanged = Golden.objects.live().filter(
                    pk__in=batch.changes().values("golden"),
                    revision__in=batch.changes().values("parent"),
                )
                goldens_unfinalize(actor=actor, dataset=dataset, goldens=unchanged)
            for row in batch.overtaken().values_list("position", flat=True):
                self.report.counts.update({Outcome.UPDATED: -1, Outcome.STALE: 1})
                message = _("Somebody changed this golden during the import. It was left alone.")
                self.report.problems.append(Problem(row, None, message, Outcome.STALE.value))
        if batch.publish(finalized=bool(choices.finalize)) and choices.finalize:
            updated = Golden.objects.filter(pk__in=batch.changes().values("golden"))
            goldens_finalize(actor=actor, dataset=dataset, goldens=updated)

    def _entry(self, row: tuple[int, list[Any] | Fault]) -> Entry:
        number, cells = row
        if not isinstance(cells, Fault):
            entry = self.reader.read(number, cells)
            if self.table.images:
                self.pictures.adopt(entry)
            return entry
        headers, place = self.table.headers, cells.column
        header = headers[place] if place is not None and place < len(headers) else None
        if cells.fatal:
            raise BadFile(cells.message, row=number, column=header)
        return Entry(number, {CUSTOM: {}}, faults=[(header, cells.message)])

    def _take(self, entry: Entry, current: Current | None) -> None:
        if entry.faults:
            self._refuse(entry.row, entry.faults)
        elif current is None:
            self._add(entry)
        else:
            self._update(entry, current)

    def _refuse(self, row: int, faults: list[tuple[str | None, str]]) -> None:
        self.report.refuse(row, faults)
        self._writes &= self.choices.skip_bad_rows

    def _admit(self, row: int, after: Stored, before: Stored | None = None) -> bool:
        """Publishing enforces the dataset's rules too, but only here is the row known."""
        if breach := self._gate.breach(after, before, row):
            headers = (c.header for c in self.mapping.columns if c.target == breach.field)
            self._refuse(row, [(next(headers, None), breach.message)])
        elif self.health:
            self.health.add(row, after)
        return breach is None

    def _add(self, entry: Entry) -> None:
        stored = stored_with({}, entry.changes, self.reader.column_ids)
        if self._duplicates and not self._duplicates.is_new(stored):
            self.report.count(Outcome.DUPLICATES, entry.row, stored)
            return
        if self._is_judged and not self._admit(entry.row, stored):
            return
        self.report.count(Outcome.ADDED, entry.row, stored)
        if self._writes:
            self.batch.add(stored, self._new_state(entry.state) if entry.state else None)

    def _new_state(self, state: dict[str, Any]) -> NewState | None:
        finalized = state.get(FINALIZED) if self.choices.finalize is None else None
        tags = state.get(TAGS, NO_TAGS)
        if finalized or state.get(MUST_PASS) or tags != NO_TAGS:
            return NewState(finalized, state.get(MUST_PASS), tags)
        return None

    def _update(self, entry: Entry, current: Current) -> None:
        before = json.decode(current.content)
        edits = self._edits(entry, before)
        after = stored_with(before, entry.changes, self.reader.column_ids) if edits else before
        tags = entry.state.get(TAGS, current.tags)
        must_pass = entry.state.get(MUST_PASS, current.must_pass)
        marks: list[tuple[str, Any, Any]] = []
        if tags != current.tags:
            marks.append((TAGS, ", ".join(tags_unpack(current.tags)), ", ".join(tags_unpack(tags))))
        if must_pass != current.must_pass:
            marks.append((MUST_PASS, current.must_pass, must_pass))

        outcome = Outcome.UPDATED if edits or marks else Outcome.UNCHANGED
        if edits and (conflict := self._conflict(entry, current)):
            outcome, message = conflict
            self.report.problems.append(Problem(entry.row, None, message, outcome.value))
        elif edits and not self._admit(entry.row, after, before):
            return
        self.report.count(outcome, entry.row, before, edits + marks)
        if outcome is Outcome.UPDATED and self._writes:
            if edits:
                parent = {"parent_id": current.revision_id, "parent_number": current.revision}
                self.batch.change(current.id, after, row=entry.row, **parent)
            if marks:
                self.batch.restate(current.id, NewState(must_pass=must_pass, tags=tags))

    def _edits(self, entry: Entry, before: Stored) -> list[tuple[str, Any, Any]]:
        """The values that differ, by column. The others are taken out of the entry."""
        fields, custom, ids = entry.changes, entry.changes[CUSTOM], self.reader.column_ids
        old_custom = before.get(CUSTOM, {})
        pairs = [(fields, name, before.get(name)) for name in fields if name != CUSTOM]
        pairs += [(custom, name, old_custom.get(ids[name])) for name in custom]
        edits = []
        for values, name, old in pairs:
            new = values[name]
            is_same = new is old or (type(new) is str and new == old)
            if is_same or (self.table.is_grid and _same_in_table(old, new)):
                del values[name]
            elif not json.same(old, new):
                edits.append((name, old, new))
        return edits

    def _conflict(self, entry: Entry, current: Current) -> tuple[Outcome, str] | None:
        # With another key, a row may carry the id and revision of a golden from elsewhere.
        exported = entry.state.get(REVISION, current.revision)
        is_same_golden = entry.state.get(ID, current.id) == current.id
        if is_same_golden and exported != current.revision and not self.choices.overwrite_changed:
            return Outcome.STALE, _("The golden changed since the export, so it was left alone.")
        if current.finalized and not self.choices.overwrite_finalized:
            return Outcome.LOCKED, _("The golden is finalized, so it was left alone.")
        return None


def _same_in_table(old: Any, new: Any) -> bool:
    """A cell cannot tell empty from absent, and spreadsheets save line breaks their own way."""
    if not isinstance(old, str | None) or not isinstance(new, str | None):
        return False
    return plain_line_breaks(old or "") == plain_line_breaks(new or "")
