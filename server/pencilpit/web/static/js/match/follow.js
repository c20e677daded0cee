// Follows a match with long polls, until it is over.

import { get } from "../api.js";
import { onChange } from "../identity.js";
import { pause } from "../waiting.js";

const WAIT_SECONDS = 25;
const GLANCE_SECONDS = 2;

export class Follower {
  #route;
  #poll = new AbortController();
  #match = null;

  constructor(route) {
    this.#route = route;
    onChange(() => this.lookAgain());
    addEventListener("online", () => this.lookAgain());
    document.addEventListener("visibilitychange", () => this.lookAgain());
  }

  /** Drops the poll, which may be on a dead connection, and reads the match afresh. */
  lookAgain() {
    this.#poll.abort();
  }

  /** Makes sure that a step known to exist is soon shown. */
  expect(step) {
    setTimeout(() => this.#match?.step < step && this.lookAgain(), 1000);
  }

  /** Calls `show` with the match whenever it may have changed, and returns it as it ended. */
  async follow(show) {
    for (let isFresh = true; ; ) {
      const { signal } = (this.#poll = new AbortController());
      try {
        this.#match = await this.#next(isFresh, signal);
        if (this.#match.result) return this.#match;
        show(this.#match);
        isFresh = false;
      } catch (error) {
        if (error.code === "limit_reached") await pause(GLANCE_SECONDS, signal);
        else if (!signal.aborted) throw error;
        isFresh = true;
      }
    }
  }

  async #next(isFresh, signal) {
    const query = { board: true };
    // A browser has six connections to a server, so a tab out of view must not hold one.
    if (!isFresh && document.hidden) await pause(GLANCE_SECONDS, signal);
    else if (!isFresh) {
      const { status, step, players } = this.#match;
      query.after = status === "waiting" ? -1 : step;
      // With more than two seats, a player can join or drop out without a step being made.
      query.wait = players.length > 2 ? GLANCE_SECONDS : WAIT_SECONDS;
    }
    return get(this.#route, query, signal);
  }
}
