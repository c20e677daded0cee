// Each bot's results, role by role and seat by seat.

import { h } from "../dom.js";
import { versionTag } from "../links.js";
import { figure, labelled } from "../words.js";
import { ratingOf } from "./scale.js";

export function splitsTable(rows, seats) {
  const roles = rows[0].by_role.map((each) => each.role);
  // Where each role has one seat, the seats would only say the same again.
  const places = roles.length === seats ? [] : [...Array(seats).keys()];
  const headings = [...roles.map(labelled), ...places.map((seat) => `Seat ${seat}`)];
  const line = (row) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, h("span", { class: "name" }, row.player), versionTag(row.version)),
      row.by_role.map(cell),
      places.map((seat) => cell(row.by_seat.find((each) => each.seat === seat))),
    );
  return h(
    "table",
    { class: "splits" },
    h("thead", null, h("tr", null, h("td"), headings.map((text) => h("th", { scope: "col" }, text)))),
    h("tbody", null, rows.map(line)),
  );
}

function cell(split) {
  if (!split?.matches) return h("td", { class: "faint" }, "not played");
  const record = [split.wins, split.draws, split.losses].map(figure).join("–");
  return h("td", null, split.rated ? [ratingOf(split), " ", h("small", null, record)] : record);
}
