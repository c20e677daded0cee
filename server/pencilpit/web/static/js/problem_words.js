// The API's refusals are written for programmers. These are the same in a player's words.

import { labelled, spaced } from "./words.js";

const PLACE = / - at `\$([^`]*)`/;
const KINDS = {
  int: "a whole number",
  float: "a number",
  number: "a number",
  str: "text",
  bool: "yes or no",
  array: "a list",
  object: "a set of fields",
  null: "nothing",
};
const BOUNDS = { ">=": "at least", "<=": "at most", ">": "more than", "<": "less than" };

const kinds = (names) => names.split(" | ").map((name) => KINDS[name] ?? name).join(" or ");
const REWORDINGS = [
  [/Expected `(array|str|object)` of length ([<>]=? )?(\d+)(, got \d+)?/, (_, kind, bound, size) => {
    const unit = `${kind === "str" ? "character" : "item"}${size === "1" ? "" : "s"}`;
    return `it takes ${BOUNDS[bound?.trim()] ?? "exactly"} ${size} ${unit}`;
  }],
  [/Expected `\w+` ([<>]=?) /, (_, bound) => `it must be ${BOUNDS[bound]} `],
  [/Expected `([\w |]+)`(, got `\w+`)?/, (_, wanted) => `it must be ${kinds(wanted)}`],
  [/Object missing required field `(\w+)`/, (_, name) => `${spaced(name)} is missing`],
  [/ (It must match|matching regex) .*/, ""],
  [/ \(max_\w+\)/g, ""],
  [/`([^`]*)`/g, "$1"],
];

/** Such as "Holes, item 1: it must be at most 9." */
export function inPlayersWords(detail) {
  const place = placeWords(PLACE.exec(detail)?.[1] ?? "");
  return sentence(place ? `${place}: ${reworded(detail)}` : reworded(detail));
}

/** For a move made on a board, which shows no fields to name. */
export const withoutPlace = ({ detail, message }) => (detail ? sentence(reworded(detail)) : message);

const reworded = (detail) =>
  REWORDINGS.reduce((text, rule) => text.replace(...rule), detail.replace(PLACE, ""));

const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

/** As a form labels it. */
function placeWords(path) {
  const steps = path.replace(/^\.(options|move)\b/, "").match(/[^.[\]"]+/g) ?? [];
  const named = (step) => (/^\d+$/.test(step) ? `item ${Number(step) + 1}` : spaced(step));
  return labelled(steps.map(named).join(", "));
}
