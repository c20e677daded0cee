// Who sits where, with running clocks or with what each was paid.

import { isCutOff } from "../api.js";
import { ink } from "../board/cell.js";
import { h, refill, say, unseen } from "../dom.js";
import { playerLink, versionTag } from "../links.js";
import { forfeited, seatName, signed, winners } from "../words.js";

const LOW_MS = 10_000;

export class Seats {
  #root;
  #match = null;
  #since = 0;

  constructor(root) {
    this.#root = root;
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
    const spent = performance.now() - this.#since;
    this.#root.querySelectorAll(".clock").forEach((face, seat) => {
      const isRunning = this.#match.to_move.includes(seat);
      const left = Math.max(0, this.#match.clock.left_ms[seat] - (isRunning ? spent : 0));
      say(face, reading(left));
      face.classList.toggle("low", isRunning && left < LOW_MS);
    });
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
      h("small", null, [seatName(match, seat), ...notes].filter(Boolean).join(" · ")),
      isToMove && unseen(", to move"),
    ),
    match.status === "playing" && h("span", { class: "clock", role: "timer", hidden: Boolean(forfeit) }),
    payoff !== undefined && h("span", { class: "payoff" }, unseen("Payoff "), signed(payoff)),
  );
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
