// Who sits where, with running clocks or with what each was paid.

import { isCutOff } from "../api.js";
import { ink } from "../board/cell.js";
import { h, refill, say, unseen } from "../dom.js";
import { playerLink, versionTag } from "../links.js";
import { forfeited, seatName, signed, winners } from "../words.js";

const LOW_MS = 10_000;

export class Seats {
  #root;
  #ribbonClock;
  #match = null;
  #since = 0;

  /** `ribbonClock` repeats the clock that matters most: the viewer's, or else a mover's. */
  constructor(root, ribbonClock) {
    [this.#root, this.#ribbonClock] = [root, ribbonClock];
    setInterval(() => isCutOff() || this.#tick(), 250);
  }

  show({ match, forfeits }) {
    [this.#match, this.#since] = [match, performance.now()];
    const { players, joined, seat, to_move: toMove, status } = match;
    refill(this.#root, [players, joined, seat, toMove, status, forfeits], () => {
      return players.map((_, each) => line(match, each, forfeits));
    });
    this.#tick();
  }

  #tick() {
    if (this.#match?.status !== "playing") return;
    const { to_move: movers, seat: own, clock } = this.#match;
    const spent = performance.now() - this.#since;
    const set = (face, seat) => {
      const isRunning = movers.includes(seat);
      const left = Math.max(0, clock.left_ms[seat] - (isRunning ? spent : 0));
      say(face, reading(left));
      face.classList.toggle("low", isRunning && left < LOW_MS);
    };
    this.#root.querySelectorAll(".clock").forEach(set);
    set(this.#ribbonClock, movers.includes(own) ? own : movers[0]);
  }
}

function line(match, seat, forfeits) {
  const name = match.players[seat];
  const isToMove = match.to_move.includes(seat);
  const payoff = match.result?.payoffs?.[seat];
  const forfeit = forfeits.find((each) => each.seat === seat);
  const notes = [
    match.teams && `team ${match.teams[seat]}`,
    seat === match.seat && "you",
    match.status === "waiting" && name && (match.joined[seat] ? "ready" : "invited"),
    match.players.length > 1 && winners(match).includes(seat) && "won",
    forfeit && forfeited(match, forfeit),
  ];
  return h(
    "li",
    { class: [ink(seat), isToMove && "to-move"] },
    seatMark(seat),
    h(
      "span",
      { class: "sitter" },
      name ? playerLink(name) : h("span", { class: "faint" }, "Open seat"),
      versionTag(match.versions?.[seat]),
      h("small", null, describe(match, seat, notes.filter(Boolean))),
      isToMove && unseen(", to move"),
    ),
    match.status === "playing" && h("span", { class: "clock", role: "timer", hidden: Boolean(forfeit) }),
    payoff !== undefined && h("span", { class: "payoff" }, unseen("Payoff "), signed(payoff)),
  );
}

/** A bare number is on the seat's mark too, so a narrow screen may leave it out. */
function describe(match, seat, notes) {
  const name = seatName(match, seat) + (notes.length ? " · " : "");
  return [h("span", { class: !match.roles && "numbered" }, name), notes.join(" · ")];
}

export function seatMark(seat) {
  const kind = ["seat-mark", ink(seat), seat % 2 && "square"];
  return h("span", { class: kind, "aria-hidden": "true" }, seat);
}

function reading(ms) {
  const seconds = Math.ceil(ms / 1000);
  const two = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  if (seconds < 3600) return `${Math.floor(seconds / 60)}:${two(seconds)}`;
  return `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`;
}
