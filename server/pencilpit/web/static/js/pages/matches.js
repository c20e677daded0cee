// A game's matches, narrowed by the page's query. Every figure of a ladder leads here.

import { byId, empty, fill, h } from "../dom.js";
import { growingList } from "../growing_list.js";
import { me } from "../identity.js";
import { matchesPage } from "../links.js";
import { findMatches, matchList } from "../match_list.js";
import { tidyName } from "../names.js";
import { complain, given } from "../page.js";
import { chosen, note, noted, scrollBack } from "../place.js";
import { labelled } from "../words.js";

const IN_THE_FORM = ["player", "outcome", "status"];
const OF_A_PLAYER = ["version", "opponent", "opponent_version"];
const filters = Object.fromEntries([...IN_THE_FORM, "ladder", ...OF_A_PLAYER].map((name) => [name, chosen(name)]));
// As in the API, an outcome is the reader's own unless it is said whose.
if (filters.outcome) filters.player ||= me()?.name;
if (!filters.player) for (const name of ["outcome", ...OF_A_PLAYER]) filters[name] = null;
/** Just above the first match that was shown, so that newer ones do not push the list along. */
let cursor = noted("cursor");

function chip(name) {
  const href = matchesPage(given.game, { ...filters, [name]: null });
  const text = `${labelled(name)}: ${filters[name]}`;
  return h("a", { class: "chip", href, "aria-label": `Remove filter ${text}` }, `${text} ×`);
}

async function read(most) {
  const page = await findMatches(given.game, { ...filters, cursor }, most);
  if (page.items.length) cursor ??= `${page.items[0].id}~`;
  note({ cursor });
  return page;
}

function draw(matches) {
  if (matches.length) return matchList(matches, { withLadder: !filters.ladder });
  if (!Object.values(filters).some(Boolean)) return empty("No match of this game has been played yet.");
  const dropped = filters.ladder && " The server drops the oldest records; ratings still count them.";
  return empty("No match fits these filters.", dropped);
}

const form = byId("filters");
const { player, outcome, status } = form.elements;
for (const name of IN_THE_FORM) form.elements[name].value = filters[name] ?? "";
outcome.addEventListener("change", () => {
  if (outcome.value) player.value ||= me()?.name ?? "";
  player.required = Boolean(outcome.value);
});
player.addEventListener("input", () => {
  if (!player.value) [outcome.value, player.required] = ["", false];
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const asked = { player: tidyName(player.value), outcome: outcome.value, status: status.value };
  const kept = asked.player === filters.player ? filters : { ladder: filters.ladder };
  location.assign(matchesPage(given.game, { ...kept, ...asked }));
});
fill(byId("narrowed"), ["ladder", ...OF_A_PLAYER].filter((name) => filters[name]).map(chip));

const show = growingList(byId("matches"), { name: "rows", step: 30, read, draw, label: "Older matches" });
show().then(scrollBack, (error) => {
  fill(byId("matches"));
  complain(error);
});
