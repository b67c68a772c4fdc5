// The Health tab: starts checks, and applies the fixes of their findings.
import { api } from "../api.js";
import { whileBusy } from "../controls.js";
import { on } from "../dom.js";
import { refresh } from "../live.js";
import { toastError } from "../toast.js";
import * as fixes from "./fixes.js";

const state = () => document.getElementById("health-state");
const { dataset } = state().dataset;
const PATH = `/datasets/${dataset}/health`;

/** Starts a check if one is due, and draws the findings again. */
async function check({ force = false } = {}) {
  const isDue = ({ stale, status }) => stale && status !== "failed";
  if ("mayCheck" in state().dataset && (force || isDue(await api.get(PATH)))) await api.post(PATH);
  await refresh();
}

on("click", "[data-check]", () => check({ force: true }).catch(toastError));

on("click", "[data-fix]", async (event, button) => {
  if (button.ariaBusy) return;
  const id = button.closest("[data-finding]")?.dataset.finding;
  const path = id ? `${PATH}/findings/${id}` : PATH;
  await whileBusy(button, () => fixes[button.dataset.fix]({ ...button.dataset, dataset, path, refresh: check }));
  check().catch(toastError);
});

if ("stale" in state().dataset) check().catch(toastError);
