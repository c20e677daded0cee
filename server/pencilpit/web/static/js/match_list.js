// Matches, one a line.

import { list } from "./api.js";
import { h } from "./dom.js";
import { me } from "./identity.js";
import { gamePage, gameRoute, versionTag } from "./links.js";
import { titles } from "./page.js";
import { ago, count, outcome, roleName, winners } from "./words.js";

export const findMatches = (game, filters, most) =>
  list(gameRoute(game, "matches"), { ...filters, legal: false }, most);

/** Beside the game there is room for the versions of only one player, `versionsOf`. */
export function matchList(matches, { withGame = false, withLadder = true, versionsOf } = {}) {
  const lines = matches.map((match) => h("li", null, line(match, { withGame, withLadder, versionsOf })));
  return h("ul", { class: "matches" }, lines);
}

function line(match, { withGame, withLadder, versionsOf }) {
  const won = winners(match);
  const side = (seat) => match.teams?.[seat] ?? seat;
  const seats = [...match.players.entries()].sort(([a], [b]) => side(a) - side(b));
  const joint = (place) => (side(seats[place - 1][0]) === side(seats[place][0]) ? " & " : " v ");
  const players = seats.map(([seat, name], place) => [
    place > 0 && h("span", { class: "versus" }, joint(place)),
    h(won.includes(seat) ? "b" : "span", { class: name ? "name" : "versus" }, name ?? "open seat"),
    (!withGame || name === versionsOf) && versionTag(match.versions?.[seat]),
    match.roles?.[seat] && [" ", h("span", { class: "role" }, roleName(match.roles[seat]).toLowerCase())],
  ]);
  const ladder = match.ladder?.replace(/^duel-.*/, "a duel");
  const facts = [withGame && titles[match.game], withLadder && ladder, count(match.step, "move"), ago(match.created_at)];
  return h(
    "a",
    { href: gamePage(match.game, "matches", match.id) },
    h("span", { class: "who" }, players),
    state(match),
    h("small", null, facts.filter(Boolean).join(" · ")),
  );
}

function state(match) {
  const tag = (kind, text) => h("span", { class: ["state", kind] }, text);
  const seat = match.players.indexOf(me()?.name);
  if (match.result) return tag("over", outcome(match, seat));
  if (match.to_move.includes(seat)) return tag("urgent", "Your move");
  if (match.status === "playing") return tag("live", "Live");
  return match.joined[seat] === false ? tag("urgent", "You are invited") : tag("over", "Waiting");
}
