// The parts of a ladder's page that only a tournament has.

import { get, list } from "../api.js";
import { byId, h, refill } from "../dom.js";
import { complain } from "../page.js";
import { choose, chosen } from "../place.js";
import { crosstable } from "./crosstable.js";
import { bracket, roundList } from "./rounds.js";
import { placesTable, standing } from "./table.js";

const MOST_IN_A_GRID = 64;
const LEGENDS = {
  swiss: "Each row’s points in each round, and against which row.",
  other: "The points that each row took from each column.",
};

/** Returns a function that shows the tournament, given its ladder as last read. */
export function tournamentSections(game, route, behind) {
  const chooser = byId("which-round");
  let ladder, seen;

  async function show(latest) {
    ladder = latest;
    const [table, asked] = [await get(route("table")), chosen("round")];
    const { format, rows } = table;
    const drawn = format === "swiss" ? table.round : table.rounds;
    const number = table.round && (/^[1-9]\d*$/.test(asked) && asked <= drawn ? Number(asked) : table.round);
    const signature = JSON.stringify([table, number, ladder.started]);
    if (signature === seen) return;
    const isKnockout = format === "knockout";
    const fitsGrid = !isKnockout && ladder.seats === 2 && rows.length <= MOST_IN_A_GRID;
    const hasCrosstable = number > 0 && (format === "swiss" || fitsGrid);
    const [query, most] = hasCrosstable || isKnockout ? [{}, Infinity] : [{ cursor: number - 1 }, 1];
    const { items: rounds } = number ? await list(route("rounds"), query, most) : { items: [] };
    if (asked !== chosen("round")) return;
    seen = signature;

    const site = { game, behind, rows: new Map(rows.map((row) => [row.player, row])) };
    const round = rounds.find((each) => each.number === number);
    refill(byId("standing"), table, () => standing(table, ladder.aborted_by_owner));
    section("places", true, table, () => placesTable(table, ladder.seats, behind));
    section("bracket", isKnockout && round, [rounds, rows], () => bracket(rounds, table.rounds, site));
    section("crosstable", hasCrosstable, [rounds, rows], () => crosstable(table, rounds, behind));
    section("round", !isKnockout && round, [round, rows], () => roundList(round, site));
    byId("crosstable-legend").textContent = legend(table, rounds);
    refill(chooser, [drawn, number], () =>
      Array.from({ length: drawn }, (_, index) => {
        return h("option", { value: index + 1, selected: index + 1 === number }, `Round ${index + 1}`);
      }),
    );
  }

  chooser.addEventListener("change", () => {
    choose("round", chooser.value);
    show(ladder).catch(complain);
  });
  return show;
}

function legend({ format, rows }, rounds) {
  const hasWalkover = rounds.some(({ pairings }) => pairings.some(({ absent }) => absent.length));
  const voided = `A result against the disqualified is struck out, and ${format === "swiss" ? "counts as a bye" : "does not count"}.`;
  const parts = [LEGENDS[format] ?? LEGENDS.other, hasWalkover && "* marks a walkover.", rows.some((row) => row.disqualified) && voided];
  return parts.filter(Boolean).join(" ");
}

function section(id, isShown, data, draw) {
  byId(id).closest("section").hidden = !isShown;
  if (isShown) refill(byId(id), data, draw);
}
