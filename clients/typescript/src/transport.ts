/** HTTP with retries. Every request of the API is safe to repeat, so all are retried alike. */

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

import { Address, redirectedUrl } from "./address.js";
import { ApiError, Unreachable } from "./errors.js";
import { Line, type Outgoing, type Reply } from "./line.js";

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const MOST_REDIRECTS = 10;
const FIRST_PAUSE_MS = 50;
/** Well inside the time that a restarted server gives bots to come back. */
const LONGEST_PAUSE_MS = 1000;
/** How long past its `wait` a reply may take before it counts as lost. Doubles on each loss. */
const REPLY_MS = 8000;

export interface RequestOptions {
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
  /** For how many seconds to repeat it. By default, the client's. */
  patience?: number;
  signal?: AbortSignal;
}

interface Failure {
  error: ApiError | Unreachable;
  /** The least pause before a repeat. Without it, a repeat would fare no better. */
  pauseMs?: number;
}

export class Transport {
  readonly #address: Address;
  readonly #lines = new Map<string, Line>();
  /** Until a server has answered once, finding none is a mistake and not an outage. */
  #reached = false;

  constructor(
    url: string,
    public token: string | undefined,
    readonly patience: number,
  ) {
    this.#address = new Address(url);
  }

  async request<T>(method: string, path: string, options: RequestOptions = {}): Promise<T> {
    const { query = {}, body, patience = this.patience, signal } = options;
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const search = new URLSearchParams(Object.fromEntries(given.map(([k, v]) => [k, `${v}`])));
    const headers: Record<string, string> = { "Content-Type": "application/json" };
    if (method === "POST") headers["Idempotency-Key"] = randomUUID();
    const target = search.size > 0 ? `${path}?${search}` : path;
    const outgoing = { method, target, headers, body: JSON.stringify(body) };

    let giveUp: number | undefined;
    for (let failures = 0; ; failures++) {
      const limitMs = Number(query.wait ?? 0) * 1000 + REPLY_MS * 2 ** Math.min(failures, 3);
      const reply = await this.#follow(outgoing, limitMs, signal);
      if (!("error" in reply)) return this.#read(reply);
      if (reply.pauseMs === undefined) throw reply.error;
      const pause = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);
      const wait = Math.max(reply.pauseMs, pause * (0.5 + Math.random() / 2));
      giveUp ??= performance.now() + patience * 1000;
      if (performance.now() + wait > giveUp) throw reply.error;
      await sleep(wait, undefined, { signal });
    }
  }

  /** One attempt, through redirects. Whatever their status, the method and the body stay. */
  async #follow(outgoing: Outgoing, limitMs: number, signal?: AbortSignal): Promise<Reply | Failure> {
    const isPublic = outgoing.method === "GET" && !this.token;
    let url = this.#address.current;
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const line = this.#lines.get(url) ?? new Line(url);
      this.#lines.set(url, line);
      const headers = { ...outgoing.headers, ...this.#address.headers(url, this.token) };
      const reply = await this.#send(line, { ...outgoing, headers }, limitMs, signal);
      if ("error" in reply) return reply;
      const { location } = reply.headers;
      if (!location || !REDIRECTS.has(reply.status)) {
        this.#reached = true;
        return reply.status < 300 ? reply : this.#refusal(line, reply);
      }
      const next = redirectedUrl(url, outgoing.target, location);
      if (next === undefined) {
        const page = location.replace(/\?.*/, ""); // For maintenance, perhaps.
        return this.#outage(new Unreachable(`${url} redirects to ${page}, which is not its API`));
      }
      url = this.#address.follow(url, reply.status, next, isPublic);
    }
    return this.#outage(new Unreachable(`${url} redirects in a circle`));
  }

  async #send(
    line: Line,
    outgoing: Outgoing,
    limitMs: number,
    signal?: AbortSignal,
  ): Promise<Reply | Failure> {
    signal?.throwIfAborted();
    const attempt = new AbortController();
    const abort = () => attempt.abort();
    const timer = setTimeout(abort, limitMs);
    signal?.addEventListener("abort", abort);
    try {
      return await line.send(outgoing, attempt.signal);
    } catch (thrown) {
      signal?.throwIfAborted();
      const cause = thrown as NodeJS.ErrnoException;
      if (cause instanceof TypeError) throw cause; // Such as a token that no header can hold.
      // It was there to hang up, so this is a lost reply.
      this.#reached ||= cause.code === "ECONNRESET" || cause.code === "EPIPE";
      return this.#outage(line.unreachable(cause));
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }

  #outage(error: Unreachable): Failure {
    return this.#reached ? { error, pauseMs: 0 } : { error };
  }

  #read<T>({ status, text }: Reply): T {
    try {
      return JSON.parse(text) as T;
    } catch {
      throw new Unreachable(`${this.#address.current} answered ${status}, and not with JSON`);
    }
  }

  #refusal({ proxy, way }: Line, { status, headers, text }: Reply): Failure {
    const askedMs = Number(headers["retry-after"]) * 1000 || 0;
    const error = problem(status, text);
    if (error) {
      if (status === 429 || status > 500) return { error, pauseMs: askedMs };
      const clashes = status === 401 && this.#address.credentials;
      return { error: clashes ? this.#address.credentialsClash() : error };
    }
    if (status === 407 && proxy) {
      const cure = `put them in ${proxy.variable}, as in http://USER:PASSWORD@HOST:PORT`;
      const told = `The proxy ${proxy.url.origin} wants a user and a password that it knows; ${cure}`;
      return { error: new Unreachable(told) };
    }
    // A proxy's own page. Whatever it asks, the clocks may be running.
    const passes = status >= 500 || status === 408 || status === 429;
    return {
      error: new Unreachable(`${way} answered ${status}, and not as a pencilpit server does`),
      pauseMs: passes ? Math.min(askedMs, LONGEST_PAUSE_MS) : undefined,
    };
  }
}

function problem(status: number, text: string): ApiError | undefined {
  try {
    const { code, detail } = JSON.parse(text) as Record<string, unknown>;
    return typeof code === "string" ? new ApiError(status, code, String(detail)) : undefined;
  } catch {
    return undefined;
  }
}
