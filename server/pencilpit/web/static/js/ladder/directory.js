// Ladders by name: the switcher, and a line of a list.

import { h } from "../dom.js";
import { gamePage, ladderPage } from "../links.js";
import { ago, count } from "../words.js";

/** What sets a listed ladder apart, in a word each. */
export function ladderTags({ format, hidden, status, private: isPrivate }) {
  const over = format && status === "finished" ? "finished" : "closed";
  const words = [format && "tournament", hidden ? "hidden" : isPrivate && "private", status !== "open" && over];
  return words.filter(Boolean).map((word) => [" ", h("span", { class: "tag" }, word)]);
}

export function switcher(game, current, ladders) {
  const chip = (name) =>
    h("a", { class: "chip", href: ladderPage(game, name), "aria-current": name === current && "page" }, name);
  const names = new Set([...ladders.map((each) => each.name), current]);
  return [[...names].map(chip), h("a", { href: gamePage(game, "ladders") }, "All ladders")];
}

export function ladderList(ladders) {
  const line = (ladder) => {
    const { game, name, owner, ended, created_at: opened } = ladder;
    const facts = [count(ended, "match", "matches"), owner && `opened by ${owner} ${ago(opened)}`];
    return h(
      "a",
      { href: ladderPage(game, name) },
      h("span", { class: "who" }, h("b", { class: "name" }, name), ladderTags(ladder)),
      h("small", null, facts.filter(Boolean).join(" · ")),
    );
  };
  return h("ul", { class: "matches" }, ladders.map((ladder) => h("li", null, line(ladder))));
}
