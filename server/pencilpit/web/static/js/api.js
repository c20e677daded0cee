// The public API. Every request is safe to repeat, so each is sent until it is answered.

import { byId, h, say } from "./dom.js";
import { me, setAside } from "./identity.js";
import { address } from "./links.js";
import { inPlayersWords } from "./problem_words.js";
import { pause } from "./waiting.js";

const GRACE_SECONDS = 15;
const LONGEST_PAUSE_SECONDS = 5;
const OUTAGES = [502, 503, 504];
const troubled = new Set();

export class Problem extends Error {
  constructor({ code, detail }) {
    super(inPlayersWords(detail));
    [this.code, this.detail] = [code, detail];
  }
}

/** A read as this browser's player, or as a spectator if there is none. */
export async function get(path, query, signal) {
  try {
    return await request("GET", path, { query, signal });
  } catch (error) {
    if (error.code !== "unauthorized") throw error;
    return request("GET", path, { query, signal });
  }
}

/** Saves a file that a link could not fetch, since it may need this browser's token. */
export async function download(path, name) {
  const href = URL.createObjectURL(await request("GET", path, { read: (reply) => reply.blob() }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const post = (path, body) => request("POST", path, { body });

/** A POST that makes something, and makes it once however often it is sent. */
export function create(path, body, token) {
  // Not randomUUID, which a page served over plain HTTP lacks.
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  return request("POST", path, { body, token, headers: { "Idempotency-Key": key } });
}

/** The first `most` items of a list, with the other fields of the last page that was read. */
export async function list(path, query, most, read = get) {
  const items = [];
  let page = { next: query.cursor ?? "" };
  while (page.next !== null && items.length < most) {
    const limit = Math.min(most - items.length, 1000);
    page = await read(path, { ...query, cursor: page.next, limit });
    items.push(...page.items);
  }
  return { ...page, items };
}

export async function request(method, path, options) {
  const { query, body, signal, token = me()?.token } = options;
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const init = { method, headers, body: JSON.stringify(body), cache: "no-store" };
  const seconds = options.seconds ?? (query?.wait ?? 0) + GRACE_SECONDS;
  const read = options.read ?? ((reply) => reply.json());
  const { status, content } = await persist(address(path, query), init, seconds, signal, read);
  if (status < 400) return content;
  if (status === 401 && token === me()?.token) setAside();
  const detail = `That did not get through (error ${status}). Try again`;
  throw new Problem(content?.detail ? content : { code: "unknown", detail });
}

async function persist(url, init, seconds, signal, read) {
  try {
    for (let tries = 0; ; tries += 1) {
      const reply = await fetchOnce(url, init, seconds, signal, read);
      signal?.throwIfAborted();
      if (reply) return reply;
      // One failure is an idle connection closing, or a page being left.
      if (tries) note(() => troubled.add(init));
      await pause(Math.min(0.25 * 2 ** tries, LONGEST_PAUSE_SECONDS), signal);
    }
  } finally {
    note(() => troubled.delete(init));
  }
}

async function fetchOnce(url, init, seconds, signal, read) {
  const signals = [AbortSignal.timeout(seconds * 1000), signal].filter(Boolean);
  try {
    const reply = await fetch(url, { ...init, signal: AbortSignal.any(signals) });
    if (isOutage(reply, init.method)) return null;
    note(() => troubled.clear());
    const content = reply.ok ? await read(reply) : await reply.json().catch(() => null);
    return { status: reply.status, content };
  } catch {
    return null;
  }
}

/** Nobody is there to repeat a read. A write that fails with a reason is left to its sender. */
function isOutage({ status, headers }, method) {
  const hasReason = headers.get("Content-Type")?.startsWith("application/problem+json");
  return OUTAGES.includes(status) || (status >= 500 && (method === "GET" || !hasReason));
}

/** Whether the server is out of reach just now. */
export const isCutOff = () => troubled.size > 0;

function note(change) {
  change();
  say(byId("connection"), isCutOff() ? "The server is out of reach. Trying again…" : "");
}
