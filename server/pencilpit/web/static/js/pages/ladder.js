import { download, get, list } from "../api.js";
import { chips, choiceOf } from "../chips.js";
import { byId, empty, fill, h, refill } from "../dom.js";
import { growingList } from "../growing_list.js";
import { ladderTags, switcher } from "../ladder/directory.js";
import { duelSummary, noDuels } from "../ladder/duels.js";
import { waysToEnter } from "../ladder/entering.js";
import { followed } from "../ladder/followed.js";
import { meetingsGrid } from "../ladder/meetings.js";
import { splitsTable } from "../ladder/splits.js";
import { standingsTable } from "../ladder/standings.js";
import { admissionTerms, contestTerms, ladderTerms, takesEntries, waitingWords } from "../ladder/terms.js";
import { versionsSection } from "../ladder/versions_section.js";
import { gameData, gamePage, gameRoute, matchesPage } from "../links.js";
import { complain, given, keepFresh } from "../page.js";
import { scrollBack } from "../place.js";
import { tournamentSections } from "../tournament/sections.js";
import { count, labelled, roleName } from "../words.js";

const IN_THE_SWITCHER = 10;
const NEWEST_DUELS = 5;
const VIEWS = [
  [null, "Each player’s best"],
  ["newest", "Each player’s newest"],
  ["every", "Every version"],
];
const GRIDS = [
  [null, "All versions together"],
  ["best", "Best against best"],
  ["newest", "Newest against newest"],
];
const { game, ladder } = given;
const route = (...rest) => gameRoute(game, "ladders", ladder, ...rest);
const data = (name) => gameData(game, "ladders", ladder, name);
const behind = (filters) => matchesPage(game, { ladder, ...filters });
const showTournament = tournamentSections(game, route, behind);
const versions = versionsSection(route, behind, () => Promise.all([showResults(), showGrid()]));
let about;
let rows = [];

const roleChoices = () => [[null, "All roles"], ...[...new Set(about.roles)].map((role) => [role, roleName(role)])];

async function showSwitcher() {
  const { items } = await get(gameData(game, "ladders"), { arenas: false, limit: IN_THE_SWITCHER });
  fill(byId("ladders"), switcher(game, ladder, items));
}

async function showLadder() {
  const isFirst = !about;
  about = await get(route());
  if (about.format) byId("standings-title").textContent = "Ratings";
  byId("beyond").hidden = Boolean(about.format);
  byId("entering").hidden = !takesEntries(about);
  if (isFirst) fill(byId("ways"), waysToEnter(about, given.hosts_bots));
  const extras = [about.format && showTournament(about), ladder === "main" && showDuels()];
  await Promise.all([showTerms(), showResults(), showGrid(), ...extras]);
  // The browser looked for it before the standings had pushed it down.
  if (isFirst && location.hash === "#versions") byId("versions").scrollIntoView();
  scrollBack();
}

async function showTerms() {
  const { players, status, format } = about;
  const absent = players && status === "open" && !format ? await get(data("absent")) : [];
  refill(byId("tags"), about, () => ladderTags({ ...about, private: Boolean(players) || about.needs_code }));
  refill(byId("terms"), [about, absent], () => {
    const { ended, running } = about;
    const terms = [...ladderTerms(about), ...contestTerms(about, given.usual)];
    const [admission, waiting] = [admissionTerms(about), waitingWords(about, absent)];
    return [
      h("a", { href: behind({}) }, count(ended, "match", "matches")),
      running > 0 && [", ", h("a", { href: behind({ status: "playing" }) }, `${running} running`)],
      ` · ${terms.filter(Boolean).join(" · ")}`,
      admission && [h("br"), admission],
      waiting && [h("br"), h("strong", { role: "status" }, waiting)],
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

async function withCareers(path, query) {
  const { items, next, careers } = await get(path, query);
  const careerOf = new Map(Object.entries(careers));
  return { items: items.map((row) => ({ ...row, career: careerOf.get(row.player) })), next };
}

const showStandings = growingList(byId("standings"), {
  name: "rows",
  step: 50,
  read: async (most) => {
    const [view, role] = [choiceOf("view", VIEWS) ?? "best", choiceOf("role", roleChoices())];
    const query = { role, per_player: about.one_entry || view === "every" ? null : view };
    return { ...(await list(data("standings"), query, most, withCareers)), view, role, followed: followed() };
  },
  draw: (items, { view, role }) => {
    rows = items;
    showSplits();
    if (!items.length && role) return empty(`Nobody has played as ${role} yet.`);
    const hasCareers = view !== "every" && !about.format;
    return standingsTable(items, about.seats, behind, (row) => hasCareers && versions.remark(row, role));
  },
});

async function showResults() {
  const again = () => showResults().catch(complain);
  const roles = roleChoices();
  refill(byId("views"), location.search, () => [
    !about.one_entry && chips("view", VIEWS, again),
    roles.length > 2 && h("span", { class: "row", role: "group", "aria-label": "Role" }, chips("role", roles, again)),
  ]);
  await showStandings();
  if (!about.format) await versions.show(rows, about.ended);
}

function showSplits() {
  const { seats, format, roles } = about;
  const rated = rows.filter((row) => row.rated);
  byId("splits").parentElement.hidden = seats === 1 || !rated.length || Boolean(format && !roles.length);
  byId("of-roles").hidden = !roles.length;
  if (roles.length) byId("splits-title").textContent = new Set(roles).size < seats ? "By role and seat" : "By role";
  fill(byId("splits"), rated.length > 0 && splitsTable(rated, about));
}

async function showGrid() {
  byId("meetings").closest("section").hidden = about.seats === 1 || !about.ended || Boolean(about.format);
  if (byId("meetings").closest("section").hidden) return;
  const [asked, player] = [choiceOf("grid", GRIDS), followed()];
  refill(byId("grids"), asked, () => !about.one_entry && chips("grid", GRIDS, () => showGrid().catch(complain)));
  const grid = await get(data("grid"), { per_player: asked, player });
  if (asked !== choiceOf("grid", GRIDS) || player !== followed()) return;
  refill(byId("meetings"), [grid, asked, player], () => meetingsGrid(grid, asked !== null, behind));
}

async function showDuels() {
  const { items } = await get(gameData(game, "duels"), { limit: NEWEST_DUELS });
  refill(byId("duels"), items, () => {
    if (!items.length) return noDuels();
    return [items.map((each) => duelSummary(each)), h("a", { class: "all", href: gamePage(game, "duels") }, "All duels")];
  });
}

showSwitcher().catch(complain);
showFiles();
keepFresh(showLadder, 4);
