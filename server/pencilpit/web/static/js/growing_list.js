// A list that ends in "Show more", and keeps its length through a refresh, a reload and Back.

import { h, refill } from "./dom.js";
import { complain } from "./page.js";
import { choose, chosen } from "./place.js";

const MINUTE_MS = 60_000;

/**
 * Returns a function that reads the list and shows it. `read(most)` gives its first `items`, and a
 * `next` or `more` if it goes on. `name` stands for its length in the page's address.
 */
export function growingList(parent, { name, step, read, draw, label = "Show more" }) {
  let latest;
  const length = () => Math.max(step, Number.parseInt(chosen(name)) || 0);

  function onclick() {
    choose(name, length() + step);
    show().catch(complain);
  }

  async function show() {
    const reading = (latest = read(length()));
    const page = await reading;
    if (reading !== latest) return;
    // A line may say how long ago something was.
    refill(parent, [page, Math.floor(Date.now() / MINUTE_MS)], () => [
      draw(page.items, page),
      Boolean(page.next || page.more) && h("button", { class: "more", "data-key": "more", onclick }, label),
    ]);
  }

  return show;
}
