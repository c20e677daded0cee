import { get } from "../api.js";
import { byId, empty, fill, refill, say } from "../dom.js";
import { duelSummary } from "../ladder/duels.js";
import { contestTerms } from "../ladder/terms.js";
import { gameRoute } from "../links.js";
import { findMatches, matchList } from "../match_list.js";
import { given, keepFresh } from "../page.js";
import { clockTerms, count } from "../words.js";

keepFresh(async () => {
  const duel = await get(gameRoute(given.game, "duels", given.id));
  const test = `A sequential test for a lead of ${duel.margin} Elo`;
  const terms = [test, count(duel.pairs, "pair"), clockTerms(duel.clock), ...contestTerms(duel)];
  say(byId("terms"), terms.join(" · "));
  say(byId("advice"), duel.advice ?? "");
  refill(byId("duel"), duel, duelSummary);
  const { items } = await findMatches(given.game, { ladder: duel.ladder }, 10);
  fill(byId("matches"), items.length ? matchList(items) : empty("None yet."));
}, 3);
