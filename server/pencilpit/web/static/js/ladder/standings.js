// The standings, with each rating's interval drawn as a bar on one scale.

import { empty, h, unseen } from "../dom.js";
import { playerLink, versionTag } from "../links.js";
import { count, figure } from "../words.js";
import { followed } from "./followed.js";
import { marks } from "./marks.js";
import { measureOf, ratingOf, scaleOf, writerFor } from "./scale.js";

const LEGEND =
  "A bar spans the 95% interval of its rating. ≈ marks a bot whose bar overlaps the one above: by rating alone, " +
  "the two cannot yet be told apart. “Over next” is how likely a bot is to be stronger than the one below.";
const COLUMNS = [
  ["Played", "matches", null],
  ["Won", "wins", "win"],
  ["Drawn", "draws", "draw"],
  ["Lost", "losses", "loss"],
];
/** One who plays alone has nobody to beat, and loses only by a forfeit. */
const SOLO_COLUMNS = [COLUMNS[0], ["Forfeits", "losses", "loss"]];

/**
 * `behind(filters)` is the address of the matches that a figure counts. `remark(row)` is what to say
 * under a row's name, if anything.
 */
export function standingsTable(rows, seats, behind, remark) {
  if (!rows.length) return empty("Nobody has entered yet.");
  const columns = seats === 1 ? SOLO_COLUMNS : COLUMNS;
  const rated = rows.filter((row) => row.rated);
  const [scale, write] = [rated.length ? scaleOf(rated) : { ticks: [] }, writerFor(rows[0])];
  const ticks = scale.ticks.map((tick) => h("span", { "--at": scale.at(tick) }, write(tick)));
  const heading = (text, kind) => h("th", { scope: "col", class: kind }, text);
  const headings = [
    heading("#", "rank"),
    heading("Bot", "bot"),
    heading(measureOf(rows[0]), "rating"),
    heading([unseen("95% interval"), h("div", { "aria-hidden": "true" }, ticks)], "range"),
    columns.map(([text]) => heading(text, "tally")),
    heading("Over next", "tally"),
  ];
  const lines = rows.map((row, index) => line(row, rows[index - 1], { columns, scale, behind, remark }));
  return [
    h(
      "table",
      { class: "standings" },
      h("thead", null, h("tr", null, headings)),
      h("tbody", null, lines),
    ),
    rated.length > 0 && h("p", { class: "legend" }, LEGEND),
  ];
}

function line(row, above, { columns, scale, behind, remark }) {
  const { player, version, rated, high, stronger_than_next: chance } = row;
  const link = (content, outcome, key) => {
    const href = behind({ player, version, outcome });
    return h("a", { href, "data-key": `${key} ${player} ${version}` }, content);
  };
  const closeCall = "cannot yet be told apart from the bot above";
  const isClose = rated && above && high >= above.low;
  const rating = rated ? link(ratingOf(row), null, "rating") : h("small", null, "unrated");
  return h(
    "tr",
    { class: player === followed() && "followed" },
    h(
      "td",
      { class: "rank" },
      rated && row.rank,
      isClose && h("span", { role: "img", "aria-label": closeCall, title: closeCall }, "≈"),
    ),
    h(
      "th",
      { scope: "row", class: "bot" },
      playerLink(player),
      versionTag(version),
      marks(row),
      row.active && h("span", { class: "state live" }, "active"),
      row.timeouts > 0 && h("small", null, ` ${figure(row.timeouts)} out of time`),
      row.faults > 0 && h("small", null, ` ${count(row.faults, "fault")}`),
      row.retries > 0 && h("small", null, ` ${figure(row.retries)} retried`),
      row.distinct < row.matches / 2 && h("small", null, ` ${count(row.distinct, "distinct game")}`),
      remark(row),
    ),
    h("td", { class: "rating" }, rating),
    h("td", { class: "range" }, rated && bar(row, scale)),
    columns.map(([text, field, outcome]) => {
      const attributes = { class: ["tally", text.toLowerCase()], "data-label": text.toLowerCase() };
      return h("td", attributes, link(figure(row[field]), outcome, field));
    }),
    chance === null
      ? h("td")
      : h("td", { class: "tally chance", "data-label": "over next" }, percent(chance)),
  );
}

const percent = (chance) => (chance > 0.99 ? ">99%" : `${Math.round(chance * 100)}%`);

function bar(row, scale) {
  const { rating, low, high } = row;
  const span = [low, high].map(writerFor(row)).join(" to ");
  const places = { "--low": scale.at(low), "--high": scale.at(high), "--at": scale.at(rating) };
  return h(
    "div",
    { class: "interval", role: "img", "aria-label": span, title: span, ...places },
    scale.ticks.map((tick) => h("i", { "--at": scale.at(tick) })),
  );
}
