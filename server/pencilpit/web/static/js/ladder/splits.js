// Each bot's results, role by role and seat by seat.

import { h } from "../dom.js";
import { versionTag } from "../links.js";
import { figure, roleName, seatName } from "../words.js";
import { ratingOf } from "./scale.js";

export function splitsTable(rows, ladder) {
  const roles = rows[0].by_role.map((each) => each.role);
  // A role's only seat would say the same again.
  const isShared = (seat) => !roles.length || ladder.roles.filter((role) => role === ladder.roles[seat]).length > 1;
  const places = [...Array(ladder.seats).keys()].filter(isShared);
  const headings = [...roles.map(roleName), ...places.map((seat) => seatName(roles.length ? ladder : {}, seat))];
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
  return h("td", null, split.rated ? [ratingOf(split), " ", h("small", { class: "record" }, record)] : record);
}
