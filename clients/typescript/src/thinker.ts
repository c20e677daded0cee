/** Calls `play` for each turn, most urgent first. Async turns overlap. */

import { inspect } from "node:util";

import type { Play, Turn } from "./games.js";

/** How long a `play` that never awaits may keep the moves decided before it from being sent. */
const LONGEST_HOLD_MS = 20;
const LONGEST_NOTE = 200;
/** A server may hang up on a longer request, which would look like an outage. */
const LONGEST_MOVE = 1 << 20;

export type Decision =
  | { match: Turn; move: unknown; note?: string }
  | { match: Turn; fault: unknown };

export class Thinker {
  #queue: { match: Turn; deadline: number }[] = [];
  #working = false;

  constructor(
    private readonly play: Play,
    private readonly deliver: (decision: Decision) => void,
    /** Resolves when the decisions so far have been sent. */
    private readonly flush: () => Promise<void>,
  ) {}

  take(turns: Turn[]): void {
    const now = performance.now();
    for (const match of turns) {
      this.#queue.push({ match, deadline: now + (match.clock.left_ms[match.seat] ?? 0) });
    }
    this.#queue.sort((a, b) => a.deadline - b.deadline);
    if (!this.#working) void this.#work();
  }

  forget(id: string): void {
    this.#queue = this.#queue.filter(({ match }) => match.id !== id);
  }

  stop(): void {
    this.#queue = [];
  }

  async #work(): Promise<void> {
    this.#working = true;
    let since = performance.now();
    for (let next; (next = this.#queue.shift()); ) {
      const { match, deadline } = next;
      // A bot that spends its time by the clock must not count on what passed in the queue.
      match.clock.left_ms[match.seat] = Math.max(0, Math.floor(deadline - performance.now()));
      void this.#decide(match).then(this.deliver);
      if (performance.now() - since > LONGEST_HOLD_MS) {
        await this.flush();
        since = performance.now();
      }
    }
    this.#working = false;
  }

  async #decide(match: Turn): Promise<Decision> {
    try {
      const move = await this.play(match);
      const json: string | undefined = JSON.stringify(move);
      if (json === undefined) throw new Error(`play() returned ${move}; it must return a move`);
      if (json.length > LONGEST_MOVE) throw new Error("play() returned far too large a move");
      return { match, move: JSON.parse(json), note: shortNote(match.note) };
    } catch (fault) {
      return { match, fault };
    }
  }
}

/** A note is never worth a refused move, so it is cut to the server's limit. */
function shortNote(note: unknown): string | undefined {
  if (note === undefined || note === null) return undefined;
  const text = typeof note === "string" ? note : inspect(note, { breakLength: Infinity });
  const wellFormed = Buffer.from(text.slice(0, 2 * LONGEST_NOTE)).toString();
  return [...wellFormed].slice(0, LONGEST_NOTE).join("");
}
