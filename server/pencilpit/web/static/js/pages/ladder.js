import { download, get, list } from "../api.js";
import { byId, empty, fill, h, refill } from "../dom.js";
import { duelSummary } from "../ladder/duels.js";
import { meetingsGrid } from "../ladder/meetings.js";
import { splitsTable } from "../ladder/splits.js";
import { standingsTable } from "../ladder/standings.js";
import { contestTerms, ladderTerms } from "../ladder/terms.js";
import { versionsChart } from "../ladder/versions.js";
import { gameRoute, ladderPage, matchesPage } from "../links.js";
import { complain, given, keepFresh } from "../page.js";
import { tournamentSections } from "../tournament/sections.js";
import { clockTerms, count, labelled, optionTerms } from "../words.js";

const IN_THE_GRID = 10;
const PAGE = 50;
const PER_PLAYER = [
  [undefined, "Every version"],
  ["newest", "Each player’s newest"],
  ["best", "Each player’s best"],
];
const { game, ladder } = given;
const route = (...rest) => gameRoute(game, "ladders", ladder, ...rest);
const behind = (filters) => matchesPage(game, { ladder, ...filters });
const showTournament = tournamentSections(game, route, behind);
const whose = byId("whose").querySelector("select");
let chosen = new URLSearchParams(location.search).get("player");
let most = PAGE;
let view = {};
let about;
let roles = [];

async function showLadders() {
  const { items } = await get(gameRoute(game, "ladders"), { limit: 30 });
  const chip = ({ name }) => {
    const current = name === ladder && "page";
    return h("a", { class: "chip", href: ladderPage(game, name), "aria-current": current }, name);
  };
  fill(byId("ladders"), items.length > 1 && items.map(chip));
}

async function showLadder() {
  about = await get(route());
  showTerms();
  if (about.format) byId("standings-title").textContent = "Ratings";
  byId("beyond").hidden = Boolean(about.format);
  await Promise.all([showResults(), about.format ? showTournament(about) : showDuels()]);
}

function showTerms() {
  refill(byId("terms"), about, (found) => {
    const { ended, running, clock, options, waiting_for } = found;
    const terms = [...ladderTerms(found), clockTerms(clock), optionTerms(options, given.usual)];
    terms.push(...contestTerms(found));
    return [
      h("a", { href: behind({}) }, count(ended, "match", "matches")),
      running > 0 && [", ", h("a", { href: behind({ status: "playing" }) }, `${running} running`)],
      ` · ${terms.filter(Boolean).join(" · ")}`,
      waiting_for && [h("br"), h("strong", { role: "status" }, `Waiting for ${waiting_for}.`)],
    ];
  });
}

function showFiles() {
  const file = (name) => {
    const onclick = () => download(route(`${name}.csv`), `${ladder}-${name}.csv`).catch(complain);
    return h("button", { class: "chip", onclick }, `${labelled(name)} as CSV`);
  };
  fill(byId("files"), file("standings"), file("results"));
}

function showViews() {
  const chips = (key, choices) =>
    choices.map(([value, text]) => {
      const onclick = () => {
        view = { ...view, [key]: value };
        showResults().catch(complain);
      };
      const state = { "aria-current": view[key] === value && "true", "data-key": text };
      return h("button", { class: "chip", onclick, ...state }, text);
    });
  const byRole = [[undefined, "All roles"], ...roles.map((role) => [role, labelled(role)])];
  refill(byId("views"), [view, roles], () => [
    !about.one_entry && chips("per_player", PER_PLAYER),
    roles.length > 1 && chips("role", byRole),
  ]);
}

async function showResults() {
  const [asked, { seats }] = [view, about];
  const [{ items: rows, next }, { items: best }, meetings] = await Promise.all([
    list(route("standings"), asked, most),
    get(route("standings"), { limit: IN_THE_GRID }),
    get(route("head-to-head"), { top: IN_THE_GRID, limit: IN_THE_GRID ** 2 }),
  ]);
  if (asked !== view) return;
  roles = best[0]?.by_role.map((each) => each.role) ?? [];
  showViews();
  const onclick = () => {
    most += PAGE;
    showResults().catch(complain);
  };
  const more = next && h("button", { class: "more", "data-key": "more", onclick }, "Show more");
  refill(byId("standings"), [rows, next], () => {
    if (!rows.length && asked.role) return empty(`Nobody has played as ${asked.role} yet.`);
    return [standingsTable(rows, behind), more];
  });
  const rated = rows.filter((row) => row.rated);
  byId("splits").parentElement.hidden = seats === 1 || !rated.length || Boolean(about.format && !roles.length);
  refill(byId("splits"), rated, () => rated.length > 0 && splitsTable(rated, seats));
  byId("meetings").parentElement.hidden = seats === 1 || Boolean(about.format);
  const top = best.filter((row) => row.rated);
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
showFiles();
keepFresh(showLadder, 4);
