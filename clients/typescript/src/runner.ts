/** The loop over `G/turns`: one request at a time carries all that has been decided. */

import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";

import { ApiError, BotError } from "./errors.js";
import { type Game, gamePath, type Match, type Play, type Turn, type Turns } from "./games.js";
import { Retries } from "./retries.js";
import { type Decision, Thinker } from "./thinker.js";
import type { RequestOptions, Transport } from "./transport.js";

const MOST_MOVES = 256;
const MOST_TURNS = 1024;
const MOST_SKIPPED = 4096;
const WAIT_SECONDS = 25;
/** How long to wait for a decision before parking a request, which a decision then cuts off. */
const LULL_MS = 100;
/** The same, while it holds more turns than it can skip: the rest end any wait at once. */
const CROWDED_LULL_MS = 1000;
/** How long thinking waits for decided moves to go, which in an outage they cannot. */
const LONGEST_FLUSH_MS = 250;
const FAULTS_TO_GIVE_UP = 5;
const BOTS_FAULT = new Set(["illegal_move", "invalid_request", "too_large"]);
const PASSING = new Set(["unavailable", "limit_reached"]);

export interface RunOptions<G extends Game = string> {
  /** Return when this many have ended. */
  matches?: number;
  /** Play only the matches of this ladder, and of this version. */
  ladder?: string;
  version?: string;
  /** False saves the server from listing `legal_moves`. */
  legal?: boolean;
  /** Chooses among invitations. Without it they are ignored. */
  accept?: (match: Match<G>) => boolean;
  onEnd?: (match: Match<G>) => void;
  /** `play` threw, or its last try was refused, and the match is resigned. By default it is logged. */
  onFault?: (fault: unknown, match: Turn<G>) => void;
  /** Makes `run` return at once. */
  signal?: AbortSignal;
}

export interface Tally {
  matches: number;
  wins: number;
  draws: number;
  losses: number;
  aborted: number;
  faults: number;
}

type Made = Extract<Decision, { move: unknown }>;

export class Runner {
  readonly #tally: Tally = { matches: 0, wins: 0, draws: 0, losses: 0, aborted: 0, faults: 0 };
  readonly #thinker: Thinker;
  /** The matches in which it has had a turn, and that have not ended. */
  readonly #running = new Set<string>();
  /** The turn, by match, that is being thought about or whose decision is still to be sent. */
  readonly #held = new Map<string, number>();
  readonly #decided: Decision[] = [];
  readonly #retries = new Retries();
  #idle: AbortController | undefined;
  #cursor: string | undefined;
  #isSending = false;
  #exchanges = 0;
  #batch = MOST_MOVES;
  #faultsInARow = 0;

  constructor(
    private readonly transport: Transport,
    private readonly game: string,
    play: Play,
    private readonly options: RunOptions,
  ) {
    const deliver = (decision: Decision) => {
      this.#decided.push(decision);
      this.#idle?.abort();
    };
    this.#thinker = new Thinker(play, deliver, () => this.#flush());
  }

  async run(): Promise<Tally> {
    const { matches = Infinity, signal } = this.options;
    const interrupt = () => this.#idle?.abort();
    signal?.addEventListener("abort", interrupt);
    try {
      while (this.#tally.matches < matches && !signal?.aborted) await this.#exchange();
    } catch (error) {
      if (!signal?.aborted) throw error;
    } finally {
      signal?.removeEventListener("abort", interrupt);
      this.#thinker.stop();
    }
    return this.#tally;
  }

  async #exchange(): Promise<void> {
    await breathe(); // So that turns that were decided together travel together.
    this.#isSending = this.#decided.length > 0;
    const moves = await this.#collect();
    if (this.#held.size === 0) {
      // Nothing can be decided meanwhile, so the request may park until there is news.
      await this.#read(await this.#send(moves, this.#cursor ? WAIT_SECONDS : 0), moves);
    } else if (moves.length > 0 || this.#decided.length > 0) {
      await this.#read(await this.#send(moves, 0), moves);
    } else {
      this.#isSending = false;
      await this.#read(await this.#listen(), moves);
    }
    this.#isSending = false;
    this.#exchanges++;
  }

  /** Before a `play` that may block. The reply also tells which turns are now urgent, or over. */
  async #flush(): Promise<void> {
    // The exchange that is under way left without them, so the one after it carries them.
    const [last, giveUp] = [this.#exchanges + 2, performance.now() + LONGEST_FLUSH_MS];
    const isUnsent = () => this.#exchanges < last && (this.#isSending || this.#decided.length > 0);
    do await sleep(1);
    while (isUnsent() && performance.now() < giveUp);
  }

  async #collect(): Promise<Made[]> {
    const moves: Made[] = [];
    for (const decision of this.#decided.splice(0, this.#batch)) {
      if (!this.#held.delete(decision.match.id)) continue;
      if ("fault" in decision) await this.#fail(decision.match, decision.fault);
      else moves.push(decision);
    }
    return moves;
  }

  /** Stay in touch while the bot thinks: the ladder sees it alive, and new turns arrive. */
  async #listen(): Promise<Turns | undefined> {
    this.options.signal?.throwIfAborted();
    const { signal } = (this.#idle = new AbortController());
    try {
      await sleep(this.#held.size > MOST_SKIPPED ? CROWDED_LULL_MS : LULL_MS, undefined, { signal });
      return await this.#send([], WAIT_SECONDS, signal);
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    } finally {
      this.#idle = undefined;
    }
  }

  async #send(made: Made[], wait: number, signal = this.options.signal) {
    const { ladder, version, legal } = this.options;
    const query = { ladder, version, legal, wait, limit: MOST_TURNS };
    const moves = made.map(({ match, ...said }) => {
      return { match: match.id, turn: match.turn, retries: this.#retries.count(match), ...said };
    });
    const skip = [...this.#held].slice(0, MOST_SKIPPED).map(([match, turn]) => ({ match, turn }));
    try {
      const body = { moves, skip, cursor: this.#cursor };
      const reply = await this.#call<Turns>("POST", ["turns"], { query, body, signal });
      this.#batch = Math.min(2 * this.#batch, MOST_MOVES);
      return reply;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const [first, second] = made;
      if (error.status >= 500) await sleep(1000, undefined, { signal });
      else if (![400, 413].includes(error.status) || !first) throw error;
      // A huge or deeply nested move spoils its whole request. Halving finds it.
      else if (second) this.#batch = made.length >> 1;
      else return void (await this.#refused(first, error));
      for (const each of made) this.#sendAgain(each);
      return undefined;
    }
  }

  async #read(reply: Turns | undefined, moves: Made[]): Promise<void> {
    if (!reply) return;
    this.#cursor = reply.cursor;
    const refused = new Map(reply.refused.map(({ match, problem }) => [match, problem]));
    for (const made of moves) {
      // Any other refusal means that the turn has passed, or will be offered again.
      const problem = refused.get(made.match.id);
      if (problem && PASSING.has(problem.code)) this.#sendAgain(made);
      else if (problem && BOTS_FAULT.has(problem.code)) {
        await this.#refused(made, new ApiError(problem.status, problem.code, problem.detail));
      }
    }
    const turns = reply.turns.filter(({ id }) => !this.#held.has(id) && !refused.has(id));
    for (const match of turns) {
      this.#held.set(match.id, match.turn);
      this.#running.add(match.id);
      this.#retries.remind(match);
    }
    this.#thinker.take(turns);
    for (const match of reply.news) await this.#hear(match);
    if (reply.missed) await this.#catchUp();
  }

  async #hear(match: Match): Promise<void> {
    if (match.result === null) {
      if (match.status === "waiting" && this.options.accept?.(match)) {
        await this.#unlessTooLate("POST", [match.id, "join"]);
      }
      return;
    }
    this.#forget(match.id);
    this.#tally.matches++;
    this.#tally[outcome(match.result, match)]++;
    if (match.result.reason === "rules") this.#faultsInARow = 0;
    this.options.onEnd?.(match);
  }

  /** Find the endings that the server's news no longer holds. */
  async #catchUp(): Promise<void> {
    for (const id of this.#running) {
      const match = await this.#unlessTooLate("GET", [id]);
      if (match) await this.#hear(match);
      else this.#forget(id);
    }
  }

  #forget(id: string): void {
    this.#running.delete(id);
    this.#retries.forget(id);
    if (this.#held.delete(id)) this.#thinker.forget(id);
  }

  #sendAgain(made: Made): void {
    this.#held.set(made.match.id, made.match.turn);
    this.#decided.push(made);
  }

  async #refused({ match, move }: Made, error: ApiError): Promise<void> {
    if (!this.#retries.grant(match, move, error.message)) await this.#fail(match, error);
  }

  async #fail(match: Turn, fault: unknown): Promise<void> {
    const query = { fault: true, retries: this.#retries.count(match) };
    await this.#unlessTooLate("POST", [match.id, "resign"], { query });
    this.#running.delete(match.id);
    this.#tally.faults++;
    (this.options.onFault ?? logFault)(fault, match);
    // Failed matches end sooner than sound ones, so those still running count for the bot.
    if (++this.#faultsInARow >= Math.max(FAULTS_TO_GIVE_UP, this.#running.size)) {
      const message = `The bot failed in ${this.#faultsInARow} matches in a row`;
      throw new BotError(message, { cause: fault });
    }
  }

  async #unlessTooLate(method: string, path: string[], options?: RequestOptions) {
    try {
      return await this.#call<Match>(method, ["matches", ...path], options);
    } catch (error) {
      if (error instanceof ApiError && [404, 409].includes(error.status)) return undefined;
      throw error;
    }
  }

  #call<T>(method: string, path: string[], options?: RequestOptions): Promise<T> {
    const always = { patience: Infinity, signal: this.options.signal };
    return this.transport.request(method, gamePath(this.game, ...path), { ...always, ...options });
  }
}

function outcome({ payoffs, forfeits }: NonNullable<Match["result"]>, { seat, teams }: Match) {
  if (payoffs === null || seat === null) return "aborted";
  // A seat that plays alone has nobody to be behind, and loses only by a forfeit.
  if (payoffs.length === 1 && forfeits.length > 0) return "losses";
  const best = Math.max(...payoffs);
  if (payoffs[seat] !== best) return "losses";
  const side = (each: number) => teams?.[each] ?? each;
  const isLevel = payoffs.some((payoff, each) => payoff === best && side(each) !== side(seat));
  return isLevel ? "draws" : "wins";
}

function logFault(fault: unknown, match: Turn): void {
  const told = fault instanceof ApiError ? `The move was refused: ${fault.message}` : fault;
  console.error(`Resigned match ${match.id} at step ${match.step}.\n`, told);
}
