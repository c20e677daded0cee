import { get } from "../api.js";
import { copyable } from "../copying.js";
import { byId, empty, fill, h, say } from "../dom.js";
import { forget, me, onChange } from "../identity.js";
import { writerFor } from "../ladder/scale.js";
import { address, gameRoute, ladderPage, versionTag } from "../links.js";
import { findEverywhere, matchList } from "../match_list.js";
import { complain, given, keepFresh, titles } from "../page.js";
import { count } from "../words.js";

const player = given.name;

async function showProfile() {
  const { house, created_at: since } = await get(`/v1/players/${encodeURIComponent(player)}`);
  const day = new Date(since).toLocaleDateString("en-GB", { dateStyle: "long" });
  say(byId("about"), house ? "A house bot, run by this server." : `Playing here since ${day}.`);
}

async function showMatches() {
  const matches = (await findEverywhere({ player }, 12)).slice(0, 12);
  const none = empty(`${player} has played no matches yet.`);
  fill(byId("matches"), matches.length ? matchList(matches, { withGame: true }) : none);
}

async function bestRating(game) {
  const route = gameRoute(game, "ladders", "main", "standings");
  const [best] = (await get(route, { player, limit: 1 })).items;
  if (!best?.rated) return null;
  const link = h(
    "a",
    { href: address(ladderPage(game, "main"), { player }) },
    h("span", { class: "who" }, titles[game], versionTag(best.version)),
    h("b", null, writerFor(best)(best.rating)),
    h("small", null, `Rank ${best.rank} · ${count(best.matches, "match", "matches")}`),
  );
  return h("li", null, link);
}

async function showRatings() {
  const lines = (await Promise.all(given.rated.map(bestRating))).filter(Boolean);
  const none = empty("None. Only the matches that a ladder pairs are rated.");
  fill(byId("ratings"), lines.length ? h("ul", { class: "matches" }, lines) : none);
}

function showAccount() {
  byId("account").hidden = me()?.name !== player;
  if (byId("account").hidden) return;
  const warning = `Without its token, nobody can play as ${player} again. Forget it?`;
  const onclick = () => confirm(warning) && forget();
  fill(byId("token"), copyable(me().token, "Your token", `pp_${"•".repeat(16)}`));
  fill(byId("account-actions"), h("button", { onclick }, "Forget me in this browser"));
}

onChange(showAccount);
showAccount();
showProfile().catch(complain);
keepFresh(() => Promise.all([showMatches(), showRatings()]), 10);
