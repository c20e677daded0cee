// Follows a match with long polls, until it is over. Each gives a scene: see web/match_page.py.

import { get } from "../api.js";
import { onChange } from "../identity.js";
import { pause } from "../waiting.js";

const WAIT_SECONDS = 25;
const GLANCE_SECONDS = 2;

export class Follower {
  #route;
  #poll = new AbortController();
  #scene = null;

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
    setTimeout(() => this.#scene?.match.step < step && this.lookAgain(), 1000);
  }

  /**
   * Calls `show` with the scene whenever it may have changed, and returns the last. Only the
   * match's being gone stops it sooner; `onTrouble` hears of any other refusal.
   */
  async follow(show, onTrouble) {
    for (let isFresh = true; ; ) {
      const { signal } = (this.#poll = new AbortController());
      try {
        this.#scene = await this.#next(isFresh, signal);
      } catch (error) {
        if (error.code === "not_found") throw error;
        if (!signal.aborted && error.code !== "limit_reached") onTrouble(error);
        await pause(GLANCE_SECONDS, signal);
        isFresh = true;
        continue;
      }
      if (this.#scene.match.result) return this.#scene;
      show(this.#scene);
      isFresh = false;
    }
  }

  async #next(isFresh, signal) {
    // A browser has six connections to a server, so a tab out of view must not hold one.
    const waits = !isFresh && !document.hidden;
    if (!isFresh && !waits) await pause(GLANCE_SECONDS, signal);
    const query = waits ? { revision: this.#scene.revision, wait: WAIT_SECONDS } : {};
    return get(this.#route, query, signal);
  }
}
