import { get, list } from "../api.js";
import { byId, empty, fill, h, refill } from "../dom.js";
import { duelSummary } from "../ladder/duels.js";
import { meetingsGrid } from "../ladder/meetings.js";
import { standingsTable } from "../ladder/standings.js";
import { contestTerms } from "../ladder/terms.js";
import { versionsChart } from "../ladder/versions.js";
import { gameRoute, ladderPage, matchesPage } from "../links.js";
import { complain, given, keepFresh } from "../page.js";
import { clockTerms, count, optionTerms } from "../words.js";

const IN_THE_GRID = 10;
const PAGE = 50;
const { game, ladder } = given;
const route = (...rest) => gameRoute(game, "ladders", ladder, ...rest);
const behind = (filters) => matchesPage(game, { ladder, ...filters });
const whose = byId("whose").querySelector("select");
let chosen = new URLSearchParams(location.search).get("player");
let most = PAGE;

async function showLadders() {
  const { items } = await get(gameRoute(game, "ladders"), { limit: 30 });
  const chip = ({ name }) => {
    const current = name === ladder && "page";
    return h("a", { class: "chip", href: ladderPage(game, name), "aria-current": current }, name);
  };
  fill(byId("ladders"), items.length > 1 && items.map(chip));
}

async function showTerms() {
  refill(byId("terms"), await get(route()), (found) => {
    const { ended, running, status, clock, options } = found;
    const closed = status !== "open" && "closed";
    const terms = [clockTerms(clock), optionTerms(options, given.usual), closed];
    terms.push(...contestTerms(found));
    return [
      h("a", { href: behind({}) }, count(ended, "match", "matches")),
      running > 0 && [", ", h("a", { href: behind({ status: "playing" }) }, `${running} running`)],
      ` · ${terms.filter(Boolean).join(" · ")}`,
    ];
  });
}

async function showResults() {
  const [{ items: rows, next }, meetings] = await Promise.all([
    list(route("standings"), {}, most),
    get(route("head-to-head"), { top: IN_THE_GRID, limit: IN_THE_GRID ** 2 }),
  ]);
  const onclick = () => {
    most += PAGE;
    showResults().catch(complain);
  };
  const more = next && h("button", { class: "more", "data-key": "more", onclick }, "Show more");
  refill(byId("standings"), [rows, next], () => [standingsTable(rows, behind), more]);
  const top = rows.slice(0, IN_THE_GRID);
  refill(byId("meetings"), [top, meetings], () => meetingsGrid(top, meetings.items, behind));

  const players = rows.map((row) => row.player);
  chosen ??= players.find((name, index) => players.indexOf(name) < index);
  refill(whose, [...new Set([...players, chosen])].filter(Boolean).sort(), (names) => {
    return names.map((name) => h("option", { selected: name === chosen }, name));
  });
  byId("whose").hidden = !chosen;
  await showVersions();
}

async function showVersions() {
  const player = chosen;
  const versions = player ? (await list(route("versions"), { player }, Infinity)).items : [];
  if (player === chosen) refill(byId("history"), versions, () => versionsChart(versions, behind));
}

async function showDuels() {
  const { items } = await get(gameRoute(game, "duels"), { limit: 6 });
  const command = h("code", null, "pencilpit duel");
  const none = empty("No duels yet. ", command, " plays two bots until it knows which is stronger.");
  refill(byId("duels"), items, () => (items.length ? items.map(duelSummary) : none));
}

whose.addEventListener("change", () => {
  chosen = whose.value;
  showVersions().catch(complain);
});
showLadders().catch(complain);
keepFresh(() => Promise.all([showTerms(), showResults(), showDuels()]), 4);
