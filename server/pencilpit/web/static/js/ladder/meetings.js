// The head-to-head grid.

import { empty, h, unseen } from "../dom.js";
import { versionTag } from "../links.js";
import { figure } from "../words.js";
import { followed } from "./followed.js";

/** One row a player: with `byVersion` for that row's version, and otherwise for all of them. */
export function meetingsGrid({ rows, meetings }, byVersion, behind) {
  if (!meetings.length) return empty(`These ${byVersion ? "versions" : "players"} have not met each other.`);
  const found = new Map(meetings.map((each) => [`${each.player} ${each.opponent}`, each]));
  const matchesOf = ({ player, version, opponent, opponent_version }) =>
    behind({ player, opponent, ...(byVersion && { version, opponent_version }) });
  const heading = ({ rank, player, version }, scope) =>
    h(
      "th",
      { scope },
      h("span", { class: "faint" }, `${rank} `),
      h("span", { class: "name" }, player),
      byVersion && versionTag(version),
    );
  const line = (row) => {
    const cells = rows.map((other) => {
      if (other === row) return h("td", { class: "self" });
      return cell(found.get(`${row.player} ${other.player}`), matchesOf);
    });
    return h("tr", { class: row.player === followed() && "followed" }, heading(row, "row"), cells);
  };
  return h(
    "table",
    { class: "meetings" },
    h("thead", null, h("tr", null, h("td"), rows.map((row) => heading(row, "col")))),
    h("tbody", null, rows.map(line)),
  );
}

function cell(meeting, matchesOf) {
  if (!meeting?.matches) return h("td", { class: "faint" }, "·", unseen("have not met"));
  const { wins, draws, losses } = meeting;
  const share = (wins + draws / 2) / meeting.matches;
  const words = `${wins} won, ${draws} drawn, ${losses} lost`;
  const link = h(
    "a",
    { href: matchesOf(meeting), title: words },
    h("b", null, `${Math.round(share * 100)}%`),
    h("small", { "aria-hidden": "true" }, [wins, draws, losses].map(figure).join("–")),
  );
  return h("td", { class: share < 0.5 ? "ink-1" : "ink-0", "--lead": Math.abs(share - 0.5) }, link);
}
