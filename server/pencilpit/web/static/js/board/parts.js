// Draws a board's parts, top first. A kind of part that is newer than this page is left out.

import { h } from "../dom.js";
import { tint } from "./cell.js";
import { drawDrawing } from "./drawing.js";
import { drawGrid } from "./grid.js";
import { drawTable } from "./table.js";

const DRAW = {
  grid: drawGrid,
  table: drawTable,
  drawing: drawDrawing,
  text: ({ text, size = "normal", monospaced }) =>
    h("p", { class: ["words", size, monospaced && "monospaced scrolls"] }, withBlanks(text)),
  buttons: (part, hand, key) => hand.seated && drawButtons(part, hand, key),
  field: (part, hand) => hand.seated && hand.field.draw(part, hand.toMove),
};

/** Grids with titles, or the tables of several seats, one after another, stand side by side. */
export function drawParts(parts, hand) {
  const drawn = [];
  parts.forEach((part, index) => {
    // Numbered by kind, so that focus survives another part's coming and going.
    const key = part.type + parts.slice(0, index).filter(({ type }) => type === part.type).length;
    const element = DRAW[part.type]?.(part, hand, key);
    if (!element) return;
    if (pairing(part) && pairing(part) === pairing(parts[index - 1])) drawn.at(-1).append(element);
    else if (part.type === "table") drawn.push(h("div", { class: "sheets scrolls" }, element));
    else drawn.push(pairing(part) ? h("div", { class: "grids" }, element) : element);
  });
  return drawn;
}

/** A screen reader passes over an underscore, though one alone stands for a missing letter. */
function withBlanks(text) {
  const blank = () => h("span", { role: "img", "aria-label": "blank" }, "_");
  return text.split(/(?<!\S)(_)(?!\S)/).map((piece, index) => (index % 2 ? blank() : piece));
}

function pairing({ type, seat, title } = {}) {
  return ((type === "table" && seat !== undefined) || (type === "grid" && Boolean(title))) && type;
}

function drawButtons({ buttons }, hand, key) {
  const drawn = buttons.map((button) => {
    const click = hand.clickOn(button);
    const attributes = {
      class: [
        tint(button.colour),
        [...button.text].length === 1 && "key",
        hand.lastPick !== null && button.move !== undefined && "primary",
        hand.holds(button) && "held",
      ],
      "aria-label": button.colour && `${button.text}, ${button.colour}`,
      "aria-disabled": !click && "true",
      "data-key": `${key} ${button.text}`,
      onclick: click,
    };
    return h("button", attributes, button.text);
  });
  return drawn.length > 0 && h("div", { class: "row buttons" }, drawn);
}

/** Every cell, polygon, line, dot and button. */
export function elementsOf(parts) {
  const held = (part) => [part.rows, part.polygons, part.lines, part.dots, part.buttons];
  return parts.map(held).flat(Infinity).filter((each) => each && typeof each === "object");
}
