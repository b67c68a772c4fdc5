// Each fix takes the finding's `path` in the API, and whatever its button's data says.
import { allPages, api } from "../api.js";
import { assigneeBox, option } from "../controls.js";
import { openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { toast, toastError } from "../toast.js";
import { fill } from "../words.js";

const text = (words) => h("p", { class: "muted" }, words);
const warning = (words) => h("p", { class: "banner warning" }, words);
const undo = (run, refresh) => ({ label: gettext("Undo"), run: () => run().then(() => refresh(), toastError) });
/** Of a large group only the first goldens are known, so any of the others may be finalized. */
const hasFinalized = ({ goldens, golden_ids: ids }, kept) => ids.length > goldens.length || goldens.some(({ id, finalized }) => finalized && id !== kept);
const UNFINALIZED = gettext("Any that are finalized are unfinalized first.");
const FINALIZED_AGAIN = gettext("The golden is finalized. It is unfinalized for this change, and then finalized again.");

export async function keep({ dataset, path, golden, refresh }) {
  const finding = await api.get(path);
  const ids = finding.golden_ids.filter((id) => id !== golden);
  const count = ids.length;
  const unfinalize = hasFinalized(finding, golden);
  async function submit() {
    await api.post(`${path}/keep`, { golden, unfinalize });
    const bringBack = () => api.post(`/datasets/${dataset}/goldens/bulk`, { action: "restore", ids });
    toast(fill(gettext("%(changed)s deleted"), { changed: count }), { action: !unfinalize && undo(bringBack, refresh) });
  }
  if (!unfinalize) return submit();
  return openDialog({
    title: fill(ngettext("Delete the %(count)s other golden?", "Delete the %(count)s other goldens?", count), { count }),
    body: [text(gettext("Deleted goldens can be brought back from the Deleted view.")), warning(UNFINALIZED)],
    confirmLabel: gettext("Delete"),
    danger: true,
    submit,
  });
}

export async function mask({ path }) {
  const finding = await api.get(path);
  const unfinalize = hasFinalized(finding);
  const reach = (value, title, help) => option(h("input", { type: "radio", name: "reach", value, checked: value === "golden" }), title, help);
  return openDialog({
    title: gettext("Mask the match"),
    wide: true,
    body: [
      finding.matches.map((match) => h("p", { class: "clamp" }, h("del", {}, match.text), " → ", h("ins", {}, `[${match.sort.toUpperCase()}]`))),
      h(
        "div",
        { class: "options", role: "radiogroup", "aria-label": gettext("Where to mask") },
        reach("golden", gettext("In this golden"), gettext("An ordinary edit. History, versions and results still hold the text.")),
        reach("everywhere", gettext("Erase from the whole dataset"), gettext("Also from its other goldens, history, versions, results, comments and findings, and from uploaded runs with no dataset that you may delete. Kept uploads are deleted. This cannot be undone, and is recorded.")),
      ),
      text(gettext("Other datasets, duplicates included, exported files and backups are not touched.")),
      unfinalize && warning(FINALIZED_AGAIN),
    ],
    confirmLabel: gettext("Mask"),
    async submit(form) {
      const { erasure } = await api.post(`${path}/mask`, { erase: form.elements.reach.value === "everywhere", unfinalize });
      toast(erasure ? gettext("Erased from the whole dataset.") : gettext("Masked."));
    },
  });
}

export async function repair({ path }) {
  const unfinalize = hasFinalized(await api.get(path));
  const submit = () => api.post(`${path}/repair`, { unfinalize }).then(() => toast(gettext("Repaired. The golden's history has the old text.")));
  return unfinalize ? openDialog({ title: gettext("Repair the text?"), body: FINALIZED_AGAIN, confirmLabel: gettext("Repair"), submit }) : submit();
}

export async function review({ dataset, path }) {
  const [finding, people] = await Promise.all([api.get(path), allPages(`/datasets/${dataset}/reviewers`)]);
  const unfinalize = hasFinalized(finding);
  const count = finding.golden_ids.length;
  return openDialog({
    title: fill(ngettext("Send %(count)s golden to review", "Send %(count)s goldens to review", count), { count }),
    body: [
      h("fieldset", { class: "field" }, h("legend", {}, gettext("Reviewers")), h("div", { class: "stack tight" }, people.map(assigneeBox))),
      text(gettext("They replace the present assignees, and see the finding beside the golden.")),
      unfinalize && warning(UNFINALIZED),
    ],
    confirmLabel: gettext("Send"),
    async submit(form) {
      const assignees = new FormData(form).getAll("assignees");
      if (!assignees.length) throw new Error(gettext("Choose at least one reviewer."));
      await api.post(`${path}/review`, { assignees, unfinalize });
      toast(gettext("Sent to review."));
    },
  });
}

export const reopen = ({ path }) => api.delete(`${path}/dismissal`);

export async function dismiss({ path, refresh }) {
  await api.put(`${path}/dismissal`);
  toast(gettext("Dismissed until the golden changes."), { action: undo(() => reopen({ path }), refresh) });
}

export const dismissAll = ({ path, kind }) =>
  openDialog({
    title: gettext("Dismiss all findings of this kind?"),
    body: gettext("Each stays dismissed until its golden changes."),
    confirmLabel: gettext("Dismiss all"),
    submit: () => api.post(`${path}/dismissals`, { kind }),
  });
