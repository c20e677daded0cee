import { get } from "../api.js";
import { byId, empty, fill, h, say } from "../dom.js";
import { duelSummary } from "../ladder/duels.js";
import { contestTerms } from "../ladder/terms.js";
import { gameData, matchesPage, playerPage } from "../links.js";
import { findMatches, matchList } from "../match_list.js";
import { given, keepFresh } from "../page.js";
import { count } from "../words.js";

keepFresh(async () => {
  const followed = await get(gameData(given.game, "duels", given.id));
  const { duel } = followed;
  const test = `A sequential test for a lead of ${duel.margin} Elo`;
  const terms = [test, count(duel.pairs, duel.group_size === 2 ? "pair" : "group"), ...contestTerms(duel, given.usual)];
  say(byId("terms"), terms.join(" · "));
  fill(byId("sides"), duel.players.map((name) => h("a", { href: playerPage(name) }, `${name}’s page`)));
  say(byId("advice"), duel.advice ?? "");
  fill(byId("duel"), duelSummary(followed));
  const { items, next } = await findMatches(given.game, { ladder: duel.ladder }, 10);
  const all = next && h("a", { class: "all", href: matchesPage(given.game, { ladder: duel.ladder }) }, "All its matches");
  fill(byId("matches"), items.length ? matchList(items, { withLadder: false }) : empty("None yet."), all);
}, 3);
