// A round's pairings, and a knockout's bracket.

import { h, unseen } from "../dom.js";
import { gamePage, playerLink } from "../links.js";
import { count } from "../words.js";
import { score } from "./table.js";

const MOST_MATCHES_LINKED = 6;
const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];

/** `site` has the `game`, `behind`, and the table's `rows` by player. */
export function roundList({ pairings, byes }, site) {
  return h(
    "ol",
    { class: "pairings" },
    pairings.map((each) => pairingCard(each, site)),
    byes.map((each) => byeCard(each, site)),
  );
}

export function bracket(rounds, total, site) {
  const columns = [];
  let through = [];
  for (let index = 0; index < total; index += 1) {
    const { pairings = [], byes = [] } = rounds[index] ?? {};
    const drawn = new Map([...pairings, ...byes].map((each) => [each.position, each]));
    const places = Array.from({ length: 2 ** (total - index - 1) }, (_, at) => drawn.get(at));
    const cards = places.map((each, at) => {
      if (!each) return card(through.slice(2 * at, 2 * at + 2).map((name) => side(name, site)));
      return each.player ? byeCard(each, site) : pairingCard(each, site, true);
    });
    through = places.map((each) => each?.player ?? each?.winner);
    const title = LAST_ROUNDS[total - index - 1] ?? `Round ${index + 1}`;
    columns.push(h("div", null, h("h3", null, title), h("ol", null, cards)));
  }
  return h("div", { class: "bracket" }, columns);
}

const card = (...content) => h("li", null, h("div", { class: "pairing" }, content));
const byeCard = ({ player }, site) => card(side(player, site), h("small", null, "Bye"));

function side(player, { rows }, points, hasWon) {
  if (!player) return h("p", { class: "faint" }, "To be decided");
  const { seed, disqualified } = rows.get(player) ?? {};
  return h(
    "p",
    { class: [hasWon && "won", disqualified && "out"] },
    h("span", { class: "faint", title: "Seed" }, seed),
    playerLink(player),
    hasWon && unseen(" (won)"),
    h("span", null, points),
  );
}

function pairingCard(pairing, site, isKnockout = false) {
  const { players, points, status, matches, absent, winner } = pairing;
  const isScored = status === "finished" || points.some(Boolean);
  const sides = players.map((player, index) => {
    const away = absent.includes(player) && h("small", null, "absent ");
    return side(player, site, [away, isScored && score(points[index])], player === winner);
  });
  const link = (id, index) =>
    h("a", { href: gamePage(site.game, "matches", id), "aria-label": `Match ${index + 1}` }, index + 1);
  const all = site.behind({ player: players[0], opponent: players[1] });
  const links =
    matches.length > MOST_MATCHES_LINKED
      ? h("a", { href: all }, count(matches.length, "match", "matches"))
      : matches.length > 0 && [h("span", null, "Match"), matches.map(link)];
  const words = { playing: "playing", waiting: "To come", cancelled: "Not played out" }[status];
  const bySeed = isKnockout && winner && points[0] === points[1] && absent.length !== 1;
  return card(
    sides,
    h(
      "small",
      null,
      links,
      words && h("span", { class: ["state", status === "playing" && "live"] }, words),
      bySeed && h("span", null, "The better seed goes through"),
      status === "finished" && !matches.length && !bySeed && "Walkover",
    ),
  );
}
