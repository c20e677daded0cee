// The reader's place on a page, kept so that Back returns to it. What they chose to see goes in the
// address, which can also be passed on, and the rest in the page's entry in the history.

const isReturning = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
const left = (isReturning && history.state) || {};

export const chosen = (name) => new URLSearchParams(location.search).get(name);

/** Null stands for the page's usual choice. */
export function choose(name, value) {
  const url = new URL(location);
  if (value === null) url.searchParams.delete(name);
  else url.searchParams.set(name, value);
  history.replaceState(history.state, "", url);
}

export const note = (facts) => history.replaceState({ ...history.state, ...facts }, "");
/** What was noted before the reader left, if they have come back. */
export const noted = (name) => left[name];

/** The browser gives up on this before a page's lists have come. Only the first call counts. */
export function scrollBack() {
  if (left.scroll) scrollTo(0, left.scroll);
  left.scroll = 0;
}

addEventListener("click", ({ target }) => target.closest("a") && note({ scroll: scrollY }), true);
