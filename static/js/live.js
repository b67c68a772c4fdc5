// Keeps the parts of a page that have an id and `data-live` up to date, for as long as one of them
// gives, as that attribute's value, the milliseconds until the next look.

import { fetchPage } from "./api.js";

const pause = () => Number(document.querySelector("[data-live]:not([data-live=''])")?.dataset.live);
const isInUse = (part) => part.querySelector("details[open], :popover-open, [aria-busy]") || (!getSelection().isCollapsed && getSelection().containsNode(part, true));

// What the server last sent for each part, and whether the page still shows something older.
const sent = new Map();
let isBehind = false;
// A `refresh` overtakes the look that is waiting or under way.
let round = 0;

function renew(part, fresh, isAskedFor) {
  if (!fresh || sent.get(part.id) === fresh.outerHTML || part.isEqualNode(fresh)) return;
  if (!isAskedFor && isInUse(part)) return void (isBehind = true);
  sent.set(part.id, fresh.outerHTML);
  const focused = part.contains(document.activeElement) && document.activeElement.closest("[id]:is(:focus, [tabindex])")?.id;
  part.replaceWith(fresh);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

function draw(page, isAskedFor) {
  isBehind = false;
  for (const part of document.querySelectorAll("[data-live]")) renew(part, page.getElementById(part.id), isAskedFor);
}

/** `soon` cuts the first pauses short, for work that may be over at once. */
function lookLater(last, soon = Infinity) {
  const mine = round;
  if (!pause() && !isBehind) return;
  setTimeout(async () => {
    // A failed look is simply repeated.
    const page = !document.hidden && mine === round && (pause() || !last) ? await fetchPage(location.href).catch(() => last) : last;
    if (mine !== round) return;
    if (page) draw(page, false);
    lookLater(page, soon * 2);
  }, Math.min(soon, pause() || 1000));
}

/** Draws the parts again now, after something that the person did. */
export async function refresh() {
  const mine = ++round;
  try {
    const page = await fetchPage(location.href);
    if (mine === round) draw(page, true);
  } catch (error) {
    if (!error.status) throw error;
    location.reload(); // to show the server's refusal
  } finally {
    if (mine === round) lookLater(null, 100);
  }
}

lookLater(null, 300);
