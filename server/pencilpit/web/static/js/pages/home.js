import { get } from "../api.js";
import { miniature } from "../board/miniature.js";
import { copyable } from "../copying.js";
import { byId, empty, fill, h, refill } from "../dom.js";
import { me } from "../identity.js";
import { writerFor } from "../ladder/scale.js";
import { gameRoute, matchesPage, playerLink, versionTag } from "../links.js";
import { findEverywhere, matchList } from "../match_list.js";
import { madeUpName } from "../names.js";
import { given, keepFresh, titles } from "../page.js";

const LISTED = 7;
const BOT = `echo > bot.py 'import random
def play(match):
    return random.choice(match.legal_moves)'`;

async function showLeaders(card) {
  const { game } = card.dataset;
  const { items } = await get(gameRoute(game, "ladders", "main", "standings"), { limit: 3 });
  const leaders = items.filter((row) => row.rated);
  const line = (row) => {
    const { player, version } = row;
    const href = matchesPage(game, { ladder: "main", player, version });
    const who = h("span", null, playerLink(player), versionTag(version));
    return h("li", null, who, h("a", { href }, writerFor(row)(row.rating)));
  };
  refill(card.querySelector(".leaders"), items, () => {
    if (!items.length) return h("small", null, "Nobody is on its ladder yet.");
    if (!leaders.length) return h("small", null, "Nobody has played on its ladder yet.");
    return h("ol", { "aria-label": "Ladder leaders" }, leaders.map(line));
  });
}

async function showLive() {
  const live = await findEverywhere({ status: "playing" }, 3);
  const ended = live.length < LISTED ? await findEverywhere({ status: "finished" }, 2) : [];
  const matches = [...live, ...ended].slice(0, LISTED);
  const none = empty("No match has been played yet. Yours could be the first.");
  fill(byId("live"), matches.length ? matchList(matches, { withGame: true }) : none);
}

async function showYours() {
  const matches = me() ? await findEverywhere({ player: me().name }, 10) : [];
  const open = matches.filter((match) => !match.result && !match.ladder).slice(0, LISTED);
  byId("yours").hidden = !open.length;
  fill(byId("your-matches"), matchList(open, { withGame: true }));
}

function offerCommands(select) {
  const name = madeUpName();
  const draw = () => {
    const key = given.needsKey ? " --registration-key KEY" : "";
    const flags = `--game ${select.value} --name ${name} --url ${location.origin}${key}`;
    fill(byId("enter-command"), copyable(`pencilpit bot bot.py ${flags}`, "Second command"));
  };
  fill(byId("write-command"), copyable(BOT, "First command"));
  select.addEventListener("change", draw);
  draw();
}

for (const card of document.querySelectorAll("[data-game]")) {
  const { game } = card.dataset;
  fill(card.querySelector(".miniature"), miniature(given.boards[game], titles[game]));
}
if (byId("bot-game")) offerCommands(byId("bot-game"));
const cards = [...document.querySelectorAll("[data-game]")];
keepFresh(() => Promise.all([showYours(), ...cards.map(showLeaders), showLive()]), 10);
