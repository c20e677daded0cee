// A tournament's places, points and tie-breaks.

import { empty, h } from "../dom.js";
import { followed } from "../ladder/followed.js";
import { marks } from "../ladder/marks.js";
import { playerLink } from "../links.js";
import { and, figure, minus } from "../words.js";

const TIE_BREAKS = {
  buchholz: ["Buchholz", "the opponents’ points (Buchholz)"],
  sonneborn_berger: ["S-B", "the opponents’ points weighted by results (S-B)"],
  direct: ["Direct", "the results between those tied (Direct)"],
  wins: [null, "wins"],
};

const FRACTIONS = { 0.25: "¼", 0.5: "½", 0.75: "¾" };

/** Points as on a scoresheet. */
export function score(points) {
  const fraction = FRACTIONS[points % 1];
  return fraction ? `${points > 1 ? figure(Math.floor(points)) : ""}${fraction}` : decimal(points);
}

const decimal = (number) => minus(figure(Number(number.toFixed(2))));

/** One way to write a whole column, so that its figures can be compared. */
function columnOf(rows, field) {
  const write = rows.every((row) => row[field] >= 0 && (4 * row[field]) % 1 === 0) ? score : decimal;
  return (row) => write(row[field]);
}

export function placesTable(table, seats, behind) {
  if (!table.rows.length) return empty("Nobody has entered yet.");
  const columns = columnsOf(table, seats);
  const isDecided = table.rows.some((row) => row.place > 1 || row.matches > 0);
  const heading = (text, kind) => h("th", { scope: "col", class: kind }, text);
  const line = (row) =>
    h(
      "tr",
      { class: [row.disqualified && "out", row.player === table.winner && "winner", row.player === followed() && "followed"] },
      h("td", { class: "rank" }, isDecided && row.place),
      h("th", { scope: "row" }, playerLink(row.player), marks(row)),
      columns.map(([, cell, kind], index) => {
        const href = behind({ player: row.player });
        const content = index ? cell(row) : h("a", { href }, h("b", null, cell(row)));
        return h("td", { class: kind }, !row.disqualified && content);
      }),
    );
  const headings = columns.map(([text, , kind]) => heading(text, kind));
  const reasons = table.tie_breaks.map((name) => TIE_BREAKS[name][1]);
  return [
    h(
      "table",
      { class: "places" },
      h("thead", null, h("tr", null, heading("#", "rank"), heading("Bot", "bot"), headings)),
      h("tbody", null, table.rows.map(line)),
    ),
    reasons.length > 0 && h("p", { class: "legend" }, `Ties go by ${reasons.join(", then by ")}.`),
    table.format === "knockout" && h("p", { class: "legend" }, "Places go by the round reached, not by points."),
  ];
}

/** Who has won, or how far it has come. */
export function standing({ status, winner, round, rounds, rows }, isAborted) {
  if (status !== "finished") return round ? `Round ${round} of ${rounds}` : "Not yet begun";
  if (winner) return h("span", { class: "state urgent" }, `Won by ${winner}`);
  const first = rows.filter((row) => row.place === 1).map((row) => row.player);
  if (isAborted || !round || first.length < 2 || first.length > 4) return "Ended with no winner";
  return `${and(first)} share first place`;
}

function columnsOf({ format, tie_breaks, rows }, seats) {
  const counted = (text, field, kind = "minor") => [text, (row) => figure(row[field]), kind];
  const ifAny = (text, field) => rows.some((row) => row[field]) && counted(text, field);
  if (seats === 1) return [["Mean payoff", (row) => decimal(row.points)], counted("Played", "matches", null)];
  const share = (row) => `${Math.round((100 * row.points) / (row.possible || 1))}%`;
  const record = (row) => [row.wins, row.draws, row.losses].map(figure).join("–");
  return [
    format === "gauntlet" && ["Share", share],
    ["Points", columnOf(rows, "points")],
    ["W–D–L", record],
    ifAny("Missed", "missed"),
    ifAny("Byes", "byes"),
    ...tie_breaks.map((name, index) => {
      const [text] = TIE_BREAKS[name];
      return text && [text, columnOf(rows, name), index > 0 && "minor"];
    }),
  ].filter(Boolean);
}
