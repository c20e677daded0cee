// A board of squares. It is one tab stop, and the arrow keys move within it.

import { h } from "../dom.js";
import { cellClasses, cellFace, cellLabel } from "./cell.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export function drawGrid(grid, hand, key) {
  const { rows, row_labels: ranks = [], column_labels: files = [], title, block } = grid;
  const squares = rows.map((row, y) => row.map((cell, x) => square(cell, y, x)));

  function square(cell, y, x) {
    const place = files[x] && ranks[y] ? files[x] + ranks[y] : `row ${y + 1} column ${x + 1}`;
    const attributes = {
      class: [...cellClasses(cell, hand), ...blockEdges(y, x)],
      role: hand.seated ? "gridcell" : "cell",
      "aria-label": cellLabel(cell, hand, place),
      "aria-selected": hand.holds(cell) && "true",
      "data-key": `${key} ${y} ${x}`,
      "data-piece": cell.shape && cell.text && `${key} ${cell.seat} ${cell.text}`,
      tabindex: hand.seated && -1,
      onclick: (event) => hand.press(cell, cell.name || place, event),
      onkeydown: (event) => onKey(event, cell, y, x),
      onfocus: () => makeTabStop(squares[y][x]),
    };
    return h("div", attributes, cellFace(cell, hand, { inGrid: true }));
  }

  function blockEdges(y, x) {
    const starts = (index) => block > 0 && index > 0 && index % block === 0;
    return [starts(y) && "block-top", starts(x) && "block-left"];
  }

  function onKey(event, cell, y, x) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [down, across] = ARROWS[event.key] ?? [];
    if (down !== undefined) squares[y + down]?.[x + across]?.focus();
    else if (event.key === "Home") squares[y][0].focus();
    else if (event.key === "End") squares[y].at(-1).focus();
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (!event.repeat) hand.press(cell, "", event);
    event.preventDefault();
  }

  function makeTabStop(chosen) {
    for (const each of squares.flat()) each.tabIndex = each === chosen ? 0 : -1;
  }

  if (hand.seated) {
    const offered = squares.flat().filter((each) => each.matches(".offered"));
    makeTabStop(offered[offered.length >> 1] ?? squares.flat()[0]);
  }
  const labels = (kind, texts) =>
    texts.length > 0 &&
    h("div", { class: kind, "aria-hidden": "true" }, texts.map((text) => h("span", null, text)));
  return h(
    "div",
    { class: "grid-frame", "--columns": rows[0]?.length ?? 1, "--rows": rows.length },
    title && h("p", { class: "grid-title", "aria-hidden": "true" }, title),
    labels("ranks", ranks),
    h(
      "div",
      { class: "grid", role: hand.seated ? "grid" : "table", "aria-label": title || "Squares" },
      squares.map((row) => h("div", { role: "row" }, row)),
    ),
    labels("files", files),
  );
}
