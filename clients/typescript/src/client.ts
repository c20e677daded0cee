import { DEFAULT_URL } from "./address.js";
import { type Game, gamePath, type Move, type Play, type PlayOf, type Schemas, type Turn } from "./games.js";
import { type RunOptions, Runner, type Tally } from "./runner.js";
import { type RequestOptions, Transport } from "./transport.js";

const LONGEST_PAGE = 10_000;

export interface ClientOptions {
  /** By default `PENCILPIT_URL`, and then the address of a plain `pencilpit serve`. */
  url?: string;
  token?: string;
  /** For how many seconds a request is repeated through lost replies, restarts and proxies' errors. */
  patience?: number;
}

interface Page<T> {
  items: T[];
  next: string | null;
}

/** One player's connection to a server, or with no token a spectator's. */
export class Client {
  readonly #transport: Transport;

  constructor({ url, token, patience = 30 }: ClientOptions = {}) {
    url ||= process.env.PENCILPIT_URL || DEFAULT_URL;
    this.#transport = new Transport(url, token, patience);
  }

  /** Any request of the API that answers with JSON. `components` holds the replies' types. */
  request<T = unknown>(method: string, path: string, options?: RequestOptions): Promise<T> {
    return this.#transport.request(method, path, options);
  }

  /** Make a player, and act as that player from now on. Keep the token: it is shown once. */
  async register(name: string, registrationKey?: string): Promise<Schemas["Credentials"]> {
    const body = { name, registration_key: registrationKey };
    const credentials = await this.request<Schemas["Credentials"]>("POST", "/v1/players", { body });
    this.#transport.token = credentials.token;
    return credentials;
  }

  /**
   * Enter a version on a ladder. It is paired while `run` keeps asking for its turns. Clocks run
   * while a turn waits for `play`, so it gets one match at a time unless given a `concurrency`.
   */
  enter(game: Game, ladder = "main", entry: Schemas["NewEntry"] = {}): Promise<Schemas["Entry"]> {
    const body = { ...entry, concurrency: entry.concurrency ?? 1 };
    return this.request("PUT", gamePath(game, "ladders", ladder, "entry"), { body });
  }

  /** Get no new matches. Running ones go on. */
  async leave(game: Game, ladder = "main", version?: string): Promise<void> {
    await this.request("DELETE", gamePath(game, "ladders", ladder, "entry"), {
      query: { version },
    });
  }

  standings(game: Game, ladder = "main"): Promise<Schemas["Standing"][]> {
    return this.#list(gamePath(game, "ladders", ladder, "standings"));
  }

  /** All of them, also where they are too many to have come with the turn. */
  async legalMoves<G extends Game>(game: G, match: Turn<G>): Promise<Move<G>[]> {
    const path = gamePath(game, "matches", match.id, "legal-moves");
    return (match.legal_moves as Move<G>[] | null) ?? this.#list(path, LONGEST_PAGE);
  }

  /** Play all of this player's turns in a game, through any outage. */
  run<G extends Game>(
    game: G,
    play: PlayOf<G>,
    options: RunOptions<NoInfer<G>> = {},
  ): Promise<Tally> {
    return new Runner(this.#transport, game, play as Play, options as RunOptions).run();
  }

  async #list<T>(path: string, limit?: number): Promise<T[]> {
    const pages: T[][] = [];
    let cursor: string | undefined;
    do {
      const page = await this.request<Page<T>>("GET", path, { query: { cursor, limit } });
      pages.push(page.items);
      cursor = page.next ?? undefined;
    } while (cursor !== undefined);
    return pages.flat();
  }
}
