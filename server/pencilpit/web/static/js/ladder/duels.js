// A duel: its question, how far it has come, and its answer.

import { empty, h } from "../dom.js";
import { ladderPage, matchesPage, versionTag } from "../links.js";
import { titles } from "../page.js";
import { ago, and, count, figure, signed } from "../words.js";

const VERDICTS = { stronger: "Stronger", not_stronger: "Not stronger", undecided: "Undecided" };
const STATUSES = { waiting: "Not yet accepted", playing: "Playing", called_off: "Called off" };

export const noDuels = () =>
  empty("No duels yet. ", h("code", null, "pencilpit duel"), " plays two bots until it knows which is stronger.");

export function duelSummary({ duel, waiting_for: wanted }, { withGame = false } = {}) {
  const { game, ladder, players, versions, verdict, status } = duel;
  const side = (index) => [h("b", { class: "name" }, players[index]), versionTag(versions[index])];
  const question = ["Is ", side(0), " stronger than ", side(1), duel.roles && ` as ${and(duel.roles)}`, "?"];
  const tally = (number, word, outcome) => {
    // Where each plays alone, these count comparisons, which are not the outcomes of matches.
    if (duel.seats === 1) return h("span", null, `${figure(number)} ${word}`);
    const href = matchesPage(game, { ladder, player: players[0], outcome });
    return h("a", { href }, `${figure(number)} ${word}`);
  };
  const [elo, low, high] = [duel.elo, duel.low, duel.high].map((each) => signed(Math.round(each)));
  const progress = verdict ? 1 : duel.progress;
  const hasResults = duel.wins + duel.draws + duel.losses > 0;
  const isIdle = status === "playing" && Boolean(wanted);
  const state = VERDICTS[verdict] ?? (duel.aborted_by_owner ? "Aborted" : isIdle ? "Idle" : STATUSES[status]);
  return h(
    "div",
    { class: "duel" },
    h("a", { class: "question", href: ladderPage(game, ladder) }, question),
    h("span", { class: ["state", verdict ? "urgent" : state === STATUSES.playing && "live"] }, state),
    hasResults && h("progress", { value: progress, "aria-label": "Progress towards a verdict" }),
    h(
      "small",
      { class: "row" },
      withGame && h("span", null, titles[game]),
      duel.elo !== null && h("span", null, h("b", null, `${elo} Elo`), ` (${low} to ${high})`),
      hasResults && [tally(duel.wins, "won", "win"), tally(duel.draws, "drawn", "draw"), tally(duel.losses, "lost", "loss")],
      duel.distinct > 0 && h("span", null, count(duel.distinct, "distinct game")),
      hasResults && !verdict && status === "playing" && h("span", null, `${Math.round(progress * 100)}% there`),
      h("span", null, ago(duel.created_at)),
    ),
    wanted && h("small", { class: "waiting" }, `Waiting for ${wanted}.`),
  );
}
