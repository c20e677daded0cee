/** Asking a bot again, with the reason, after its move was refused. */

import type { RefusedAnswer, Turn } from "./games.js";

const MOST_RETRIES = 10;
const LONGEST_ANSWER = 2000;

export class Retries {
  readonly #refused = new Map<string, { turn: number; refusals: RefusedAnswer[] }>();

  /** Whether the bot gets another try. If so, this refusal joins the turn's earlier ones. */
  grant(match: Turn, move: unknown, detail: string): boolean {
    const earlier = this.#of(match);
    if (!(earlier.length < Math.min(match.retries ?? 0, MOST_RETRIES))) return false;
    const json = JSON.stringify(move);
    const answer = json.length > LONGEST_ANSWER ? `…${json.slice(-LONGEST_ANSWER)}` : json;
    const refusals = [...earlier, { answer, reason: detail.replace(/ - at `\$.*/s, "") }];
    this.#refused.set(match.id, { turn: match.turn, refusals });
    return true;
  }

  /** The server offers a turn again for as long as it is not played. */
  remind(match: Turn): void {
    if (this.count(match)) match.refusals = [...this.#of(match)];
  }

  /** Undefined for none, which leaves it out of a request. */
  count(match: Turn): number | undefined {
    return this.#of(match).length || undefined;
  }

  forget(id: string): void {
    this.#refused.delete(id);
  }

  #of({ id, turn }: Turn): RefusedAnswer[] {
    const known = this.#refused.get(id);
    return known?.turn === turn ? known.refusals : [];
  }
}
