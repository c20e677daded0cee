// Every result at a glance: against each opponent, or in a Swiss round by round.

import { h, unseen } from "../dom.js";
import { and } from "../words.js";
import { score } from "./table.js";

export function crosstable({ format, rows }, rounds, behind) {
  const isSwiss = format === "swiss";
  const numbers = new Map(rows.map((row, index) => [row.player, index + 1]));
  const out = rows.filter((row) => row.disqualified).map((row) => row.player);
  const draw = (pairing, player) => cell(pairing, player, { behind, out, numbers: isSwiss && numbers });
  const [headings, cells] = isSwiss ? byRound(rounds, draw) : byOpponent(rows, rounds, draw);
  const line = (row) =>
    h(
      "tr",
      { class: row.disqualified && "out" },
      h(
        "th",
        { scope: "row" },
        h("span", { class: "faint" }, `${numbers.get(row.player)} `),
        h("span", { class: "name" }, row.player),
      ),
      cells(row.player),
    );
  return h(
    "table",
    { class: "crosstable" },
    h("thead", null, h("tr", null, h("td"), headings.map((each) => h("th", { scope: "col" }, each)))),
    h("tbody", null, rows.map(line)),
  );
}

function byOpponent(rows, rounds, draw) {
  const found = new Map();
  for (const pairing of rounds.flatMap((round) => round.pairings)) {
    found.set(pairing.players.join(" "), pairing).set(pairing.players.toReversed().join(" "), pairing);
  }
  const cells = (player) =>
    rows.map((other) => {
      if (other.player === player) return h("td", { class: "self" });
      return draw(found.get(`${player} ${other.player}`), player);
    });
  return [rows.map((row, index) => [index + 1, unseen(` ${row.player}`)]), cells];
}

function byRound(rounds, draw) {
  const seated = rounds.map(
    ({ pairings }) => new Map(pairings.flatMap((each) => each.players.map((name) => [name, each]))),
  );
  const cells = (player) =>
    rounds.map(({ byes }, index) => {
      if (byes.some((bye) => bye.player === player)) return h("td", { class: "faint" }, "bye");
      return draw(seated[index].get(player), player);
    });
  return [rounds.map((round) => `Round ${round.number}`), cells];
}

function cell(pairing, player, { behind, out, numbers }) {
  if (!pairing) return h("td", { class: "faint" }, "·", unseen("not paired"));
  const { players, points, status, absent } = pairing;
  const others = players.filter((each) => each !== player);
  const [own, all] = [points[players.indexOf(player)], points.reduce((a, b) => a + b)];
  const lead = all ? Math.min((own * players.length) / all - 1, 1) / 2 : 0;
  const notes = { playing: "playing", waiting: "to come", cancelled: "not played" };
  const isVoid = players.some((each) => out.includes(each));
  const note = isVoid ? "does not count" : absent.length ? `${and(absent)} absent` : notes[status];
  const isScored = all > 0 || status === "finished";
  const link = h(
    "a",
    {
      href: behind({ player, opponent: others[0] }),
      title: `${player} against ${and(others)}${note ? `: ${note}` : ""}`,
    },
    isScored ? h("b", null, score(own), absent.length > 0 && "*") : status === "playing" ? "●" : "–",
    note && unseen(` ${note}`),
    numbers && h("small", null, `v ${others.map((each) => numbers.get(each)).join(", ")}`),
  );
  const kind = isScored ? (lead < 0 ? "ink-1" : "ink-0") : status;
  return h("td", { class: isVoid ? "void" : kind, "--lead": Math.abs(lead) }, link);
}
