import { get } from "../api.js";
import { chips, choiceOf } from "../chips.js";
import { copyable } from "../copying.js";
import { byId, empty, fill, h, say } from "../dom.js";
import { growingList } from "../growing_list.js";
import { forget, me, onChange } from "../identity.js";
import { careerSummary } from "../ladder/career.js";
import { duelSummary, noDuels } from "../ladder/duels.js";
import { playerPage } from "../links.js";
import { matchList } from "../match_list.js";
import { complain, given, keepFresh } from "../page.js";
import { scrollBack } from "../place.js";

const LONGEST_LIST = 1000;
const OUTCOMES = [
  [null, "All"],
  ["loss", "Losses"],
  ["draw", "Draws"],
  ["win", "Wins"],
];
const player = given.name;

async function read(name, most, query) {
  const limit = Math.min(most, LONGEST_LIST);
  const { items, more } = await get(`/data${playerPage(player)}/${name}`, { ...query, limit });
  return { items, more: more && limit < LONGEST_LIST, ...query };
}

async function showProfile() {
  const { house, created_at: since } = await get(`/v1/players/${encodeURIComponent(player)}`);
  const day = new Date(since).toLocaleDateString("en-GB", { dateStyle: "long" });
  say(byId("about"), house ? "A house bot, run by this server." : `Playing here since ${day}.`);
}

const showRatings = growingList(byId("ratings"), {
  name: "ladders",
  step: 8,
  read: (most) => read("ladders", most),
  draw: (items) => {
    return items.length ? items.map(careerSummary) : empty("None. Only the matches that a ladder pairs are rated.");
  },
});

const showDuels = growingList(byId("duels"), {
  name: "duels",
  step: 6,
  read: (most) => read("duels", most),
  draw: (items) => (items.length ? items.map((each) => duelSummary(each, { withGame: true })) : noDuels()),
});

const showMatches = growingList(byId("matches"), {
  name: "matches",
  step: 10,
  read: (most) => read("matches", most, { outcome: choiceOf("outcome", OUTCOMES) }),
  draw: (items, { outcome }) => {
    if (items.length) return matchList(items, { withGame: true, versionsOf: player });
    const words = new Map(OUTCOMES).get(outcome).toLowerCase();
    return empty(outcome ? `${player} has no ${words} on record.` : `${player} has played no matches yet.`);
  },
});

function showOutcomes() {
  const onChoice = () => {
    showOutcomes();
    showMatches().catch(complain);
  };
  fill(byId("outcomes"), chips("outcome", OUTCOMES, onChoice));
}

const showLists = () => Promise.all([showRatings(), showDuels(), showMatches()]).then(scrollBack);

function showAccount() {
  byId("account").hidden = byId("to-account").hidden = me()?.name !== player;
  if (byId("account").hidden) return;
  const warning = `Without its token, nobody can play as ${player} again. Forget it?`;
  const onclick = () => confirm(warning) && forget();
  fill(byId("token"), copyable(me().token, "Your token", `pp_${"•".repeat(16)}`));
  fill(byId("account-actions"), h("button", { onclick }, "Forget me in this browser"));
}

onChange(showAccount);
onChange(() => showLists().catch(complain));
showOutcomes();
showAccount();
showProfile().catch(complain);
keepFresh(showLists, 10);
