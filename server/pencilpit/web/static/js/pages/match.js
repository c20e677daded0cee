// A match: live until it ends, and a replay from then on.

import { get, post } from "../api.js";
import { Board } from "../board/board.js";
import { hasMouse } from "../board/hand.js";
import { byId, empty, fill, h, refill, say } from "../dom.js";
import { gamePage, gameRoute, ladderPage } from "../links.js";
import { actions, invitation } from "../match/actions.js";
import { Follower } from "../match/follow.js";
import { MoveLog } from "../match/move_log.js";
import { announceOffers } from "../match/rematch.js";
import { Replay } from "../match/replay.js";
import { Seats } from "../match/seats.js";
import { complain, given } from "../page.js";
import { and, clockTerms, forfeited, optionTerms, outcome, sitter } from "../words.js";

const route = gameRoute(given.game, "matches", given.id);
const page = gamePage(given.game, "matches", given.id);
const title = document.title;
const follower = new Follower(`${page}/scene`);
const lookAgain = () => follower.lookAgain();
const seats = new Seats(byId("seats"), byId("ribbon-clock"));
const log = new MoveLog({
  root: byId("moves"),
  announcer: byId("last-move"),
  route: `${route}/moves`,
  schema: given.moveSchema,
  revealsMoves: given.revealsMoves,
});
const board = new Board(byId("board"), given.moveSchema, {
  async send(turn, move) {
    follower.expect((await post(`${route}/moves?legal=false`, { turn, move })).step);
  },
  async preview(picks) {
    return (await get(route, { board: true, legal: false, picks: picks.join("|") })).board;
  },
});
let seating = "";

function news({ match, forfeits, is_out: isOut }) {
  const names = (isWanted) => and(match.players.filter((_, seat) => isWanted(seat)));
  if (match.result) return outcome(match, match.seat);
  if (match.status === "waiting") {
    if (match.players.includes(null)) return "Waiting for players.";
    return `Waiting for ${names((seat) => !match.joined[seat])}.`;
  }
  // A forfeit is news until every seat can have had a turn since.
  const isNews = ({ seat, step }) => seat !== match.seat && match.step < step + match.players.length;
  const told = (each) => `${sitter(match, each.seat)} ${forfeited(match, each)}.`;
  const movers = names((seat) => match.to_move.includes(seat));
  const next = match.turn === null ? `${movers} to move.` : "Your move.";
  return [...forfeits.filter(isNews).map(told), ...(isOut ? ["You are out."] : []), next].join(" ");
}

function facts(match) {
  const { game, ladder } = match;
  const onLadder = ladder && [" on ", h("a", { href: ladderPage(game, ladder) }, ladder)];
  const terms = [clockTerms(match.clock), optionTerms(match.options, given.usual)].filter(Boolean);
  return [
    [match.rated ? "Rated" : "Not rated", onLadder, ` · ${terms.join(" · ")}`],
    match.result && [" · ", h("a", { href: `${route}/record` }, "Record as JSON")],
  ];
}

function showSurroundings(scene) {
  const { match } = scene;
  const heading = match.turn === null ? match.players.filter(Boolean).join(" v ") : "Your move";
  document.title = `${heading} · ${title}`;
  say(byId("news"), news(scene));
  say(byId("trouble"), "");
  byId("news").className = match.turn === null ? "" : "yours";
  say(byId("ribbon-news"), news(scene));
  byId("ribbon").hidden = match.status !== "playing";
  byId("ribbon").classList.toggle("to-move", match.turn !== null);
  seats.show(scene);
  const standing = [match.status, match.seat, match.joined, scene.is_out];
  refill(byId("actions"), standing, () => actions(scene, lookAgain));
  refill(byId("facts"), match.status, () => facts(match));
}

function showLive(scene) {
  const { match } = scene;
  showSurroundings(scene);
  log.catchUp(scene).catch(complain);
  if (scene.should_attend) post(`${page}/attend`).catch(complain);
  const now = JSON.stringify([match.players, match.joined, match.seat]);
  const seated = match.seat !== null && !scene.is_out;
  if (match.status === "playing") board.show(match, { seated });
  else if (now !== seating) board.cover(invitation(match, lookAgain));
  seating = now;
}

async function showEnded(scene) {
  const ended = scene.match;
  // One Tab from "Play again", and not on it, where an Enter meant for the board would press it.
  const wasPlaying = byId("board").contains(document.activeElement);
  showSurroundings(scene);
  announceOffers(ended);
  if (wasPlaying && hasMouse.matches) byId("actions").focus();
  // On a phone the board's controls may have pushed the result out of view.
  if (seating && ended.seat !== null) byId("news").scrollIntoView({ block: "nearest" });
  if (ended.step > 0) return new Replay({ ended, route, board, log }).open(byId("replay"));
  fill(byId("moves"), empty("None were made."));
  if (ended.view === null) return board.cover(empty("This match ended before it began."));
  return board.show(ended, { seated: false });
}

// A long board pushes the news and the clocks off the screen, and the ribbon stands in for them.
new IntersectionObserver((changes) => {
  byId("ribbon").classList.toggle("needed", !changes.at(-1).isIntersecting);
}).observe(byId("news"));

follower.follow(showLive, complain).then(showEnded).catch(complain);
