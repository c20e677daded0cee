// A square of a grid, or a peg in a table.

import { h, svg } from "../dom.js";

const STROKES = {
  X: "M23 21Q52 48 78 79M77 22Q47 49 22 78",
  O: "M55 20C32 17 19 35 20 52S35 82 53 80S82 65 80 47S64 19 42 24",
};
const INKS = 6;

export const ink = (seat) => Number.isInteger(seat) && `ink-${seat % INKS}`;
export const tint = (colour) => colour && `tint-${colour}`;

export function cellClasses(cell, hand) {
  return [
    "cell",
    cell.ground,
    ...(cell.marks ?? []),
    hand.clickOn(cell) && "offered",
    hand.holds(cell) && "held",
    hand.isTarget(cell) && "target",
    Number.isInteger(cell.wash) && `washed wash-${cell.wash % INKS}`,
  ];
}

export function cellLabel(cell, hand, place = "") {
  const what = cell.label || [cell.colour, cell.text || cell.shape || cell.ground, cell.badge];
  const words = [what].flat().filter(Boolean).join(" ") || "empty";
  const state = hand.canReach(cell) ? "move here" : hand.movesFrom(cell) && "can move";
  const isChosen = hand.orderTyped(cell) > 0 && cell.seat !== undefined;
  return [cell.name || place, words, state, isChosen && "chosen"].filter(Boolean).join(", ");
}

/** In a grid, a bare X or O is a pencil stroke. Elsewhere it is a letter. */
export function cellFace(cell, hand, { inGrid = false } = {}) {
  const { text = "", shape, badge, colour } = cell;
  const stroke = inGrid && !shape && Object.hasOwn(STROKES, text) && cell.seat !== undefined;
  const piece = h(
    "span",
    { class: ["piece", shape, ink(cell.seat), !badge && tint(colour)], "--length": text.length },
    stroke ? svg("svg", { viewBox: "0 0 100 100" }, svg("path", { d: STROKES[text] })) : text,
  );
  const order = hand.orderTyped(cell);
  return h(
    "span",
    { class: "face", "aria-hidden": "true" },
    Boolean(text || shape) && piece,
    badge && h("span", { class: ["badge", tint(colour)] }, badge),
    order > 0 && h("span", { class: "badge order" }, order),
  );
}
