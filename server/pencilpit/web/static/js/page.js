// What the server wrote into the page, and how a page keeps itself fresh.

import { byId, say } from "./dom.js";
import { pause } from "./waiting.js";

export const given = JSON.parse(byId("given").textContent);
export const titles = JSON.parse(byId("titles").textContent);

// See pages/missing.js. A link that is passed on should be checked like any other.
const here = new URL(location);
if (here.searchParams.has("unchecked")) {
  here.searchParams.delete("unchecked");
  history.replaceState(null, "", here);
}

/** Shows a failure that has no better place at the top of the page. */
export function complain(error) {
  say(byId("trouble"), error.message);
  if (!error.code) throw error;
}

/** Runs `refresh` now, and again every so often while the tab is in view. */
export async function keepFresh(refresh, seconds) {
  for (;;) {
    await refresh().then(() => say(byId("trouble"), ""), complain);
    do await pause(seconds);
    while (document.hidden);
  }
}

/** Runs a form's or a button's task once at a time, and shows in `problem` why it failed. */
export function attempt(problem, task) {
  let busy = false;
  return async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    say(problem, "");
    try {
      await task(event);
    } catch (error) {
      say(problem, error.message);
      problem.scrollIntoView({ block: "nearest" });
    } finally {
      busy = false;
    }
  };
}
