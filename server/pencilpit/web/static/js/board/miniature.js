// The heart of a board, small enough for a card.

import { h } from "../dom.js";
import { Hand } from "./hand.js";
import { drawParts } from "./parts.js";

export function miniature(parts, title) {
  const kept = heart(parts ?? []);
  return kept.length ? drawParts(kept, new Hand()) : h("p", { class: "words large" }, title[0]);
}

function heart(parts) {
  const picture = parts.find(({ type }) => type === "grid" || type === "drawing");
  if (picture) return [{ ...picture, title: "", row_labels: [], column_labels: [] }];
  const tables = parts.filter(({ type }) => type === "table");
  const longest = tables.sort((a, b) => b.rows.length - a.rows.length).slice(0, 1);
  return longest.map((table) => ({ ...table, title: "", rows: table.rows.slice(0, 4) }));
}
