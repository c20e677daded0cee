// A row of buttons, of which one is chosen.

import { h } from "./dom.js";
import { choose, chosen } from "./place.js";

/** The choice that the page's address holds, or null for the usual one or one that is not offered. */
export const choiceOf = (name, choices) => choices.find(([value]) => value === chosen(name))?.[0] ?? null;

/** `choices` are pairs of a value and its words. The usual one's value is null. */
export function chips(name, choices, onChange) {
  return choices.map(([value, text]) => {
    const onclick = () => {
      choose(name, value);
      onChange();
    };
    const current = value === choiceOf(name, choices) && "true";
    return h("button", { class: "chip", onclick, "aria-current": current, "data-key": `${name} ${value}` }, text);
  });
}
