import { get } from "../api.js";
import { miniature } from "../board/miniature.js";
import { copyable } from "../copying.js";
import { byId, empty, fill, h, refill } from "../dom.js";
import { onChange } from "../identity.js";
import { writerFor } from "../ladder/scale.js";
import { matchesPage, playerLink, versionTag } from "../links.js";
import { matchList } from "../match_list.js";
import { madeUpName } from "../names.js";
import { complain, given, keepFresh, titles } from "../page.js";

const BOT = `echo > bot.py 'import random
def play(match):
    return random.choice(match.legal_moves)'`;
const FOLD = 7;
let isUnfolded = history.state?.isUnfolded ?? false;

function showLeaders(card, items) {
  const { game } = card.dataset;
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

async function showOverview() {
  const { leaders, latest, yours } = await get("/overview");
  for (const card of cards) showLeaders(card, leaders[card.dataset.game]);
  const none = empty("No match has been played yet. Yours could be the first.");
  fill(byId("live"), latest.length ? matchList(latest, { withGame: true }) : none);
  showYours(yours);
}

/** Those that wait for the visitor come first, and are never folded away. */
function showYours(matches) {
  const waits = ({ seat, joined, to_move: toMove }) => toMove.includes(seat) || !joined[seat];
  const shown = matches.filter((match, place) => isUnfolded || place < FOLD || waits(match));
  const unfold = byId("all-yours");
  byId("yours").hidden = !matches.length;
  fill(byId("your-matches"), matchList(shown, { withGame: true }));
  unfold.hidden = shown.length === matches.length;
  unfold.textContent = `Show ${matches.length - shown.length} more`;
  unfold.onclick = () => {
    isUnfolded = true;
    history.replaceState({ isUnfolded }, "");
    showYours(matches);
    byId("your-matches").querySelectorAll("a")[shown.length].focus();
  };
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
onChange(() => showOverview().catch(complain));
keepFresh(showOverview, 5);
