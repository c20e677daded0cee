/** Needs a server with the games nim, solo and tug at PENCILPIT_URL, as `make test-typescript` has. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { test } from "node:test";

import { BotError, Client, type Match, type Turn } from "pencilpit-client";

assert(process.env.PENCILPIT_URL, "Run these with `make test-typescript`");

const ONE = { type: "take", count: 1 };
const WON_AT_ONCE = { options: { size: 1 } };

async function player() {
  const client = new Client();
  const { name } = await client.register(`ts-${randomUUID().slice(0, 8)}`);
  /** Matches in which the player moves first. */
  async function start(count: number, terms = {}, game = "nim") {
    const body = { players: [name, "house-random"], ...terms };
    const create = () => client.request<Match>("POST", `/v1/games/${game}/matches`, { body });
    return (await Promise.all(Array.from({ length: count }, create))).map(({ id }) => id);
  }
  return { client, name, start };
}

function block(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

test("every match is played out, and no turn is thought about twice", async () => {
  const { client, start } = await player();
  const ids = await start(8);
  const asked: string[] = [];
  const ended: Match[] = [];
  const play = ({ id, turn }: Turn) => (asked.push(`${id} ${turn}`), ONE);
  const tally = await client.run("nim", play, { matches: 8, onEnd: (match) => ended.push(match) });
  assert.deepEqual(ended.map(({ id }) => id).sort(), ids.sort());
  assert(ended.every(({ result }) => result?.reason === "rules"));
  assert.equal(new Set(asked).size, asked.length);
  assert.equal(tally.wins, ended.filter(({ result }) => result?.payoffs?.[0] === 1).length);
});

test("the most urgent turn is played first", async () => {
  const { client, start } = await player();
  for (const minutes of [30, 10, 20]) {
    await start(1, { ...WON_AT_ONCE, clock: { move_ms: minutes * 60_000 } });
  }
  const order: number[] = [];
  await client.run("nim", ({ clock }) => (order.push(clock.move_ms / 60_000), ONE), { matches: 3 });
  assert.deepEqual(order, [10, 20, 30]);
});

test("a slow turn holds back no other match, not even one that starts later", async () => {
  const { client, start } = await player();
  const [slow] = await start(1, WON_AT_ONCE);
  const events = new EventEmitter();
  async function play({ id }: Turn) {
    if (id === slow) await Promise.all([once(events, "ended"), start(1, WON_AT_ONCE)]);
    return ONE;
  }
  const tally = await client.run("nim", play, { matches: 2, onEnd: () => events.emit("ended") });
  assert.equal(tally.wins, 2);
});

const mistakes: [RegExp, () => unknown][] = [
  [/no idea/, () => Promise.reject(new Error("no idea"))],
  [/not a legal move/, () => ({ type: "take", count: 9 })],
  [/returned undefined/, () => undefined],
  [/BigInt/, () => ({ type: "take", count: 1n })],
  [/nested/, () => JSON.parse("[".repeat(100) + "]".repeat(100))],
];
for (const [told, mistake] of mistakes) {
  test(`a failure costs its own match alone: ${told.source}`, async () => {
    const { client, start } = await player();
    const [bad] = await start(3, WON_AT_ONCE);
    const faults: unknown[] = [];
    const options = { matches: 3, onFault: (fault: unknown) => faults.push(fault) };
    const tally = await client.run("nim", ({ id }) => (id === bad ? mistake() : ONE), options);
    assert.deepEqual([tally.wins, tally.losses, tally.faults], [2, 1, 1]);
    assert.match(String(faults), told);
    const { result } = await client.request<Match>("GET", `/v1/games/nim/matches/${bad}`);
    assert.deepEqual(result?.forfeits, [{ seat: 0, step: 0, reason: "resigned", fault: true }]);
  });
}

async function retriesIn(client: Client, id?: string) {
  const path = `/v1/games/nim/matches/${id}/record`;
  return (await client.request<{ retries?: number[] }>("GET", path)).retries;
}

test("a bot that asks for retries is told why, and starts each turn afresh", async () => {
  const { client, start } = await player();
  const [id] = await start(1, { options: { size: 9 } });
  const tooDeep = JSON.parse("[".repeat(100) + "]".repeat(100));
  const tries = [{ type: "take", count: 9 }, { type: "give" }, tooDeep, ONE];
  const told: NonNullable<Turn["refusals"]>[] = [];
  function play(match: Turn) {
    match.retries = 3;
    if (match.refusals?.length === 3) told.push(match.refusals);
    return tries[match.refusals?.length ?? 0];
  }
  assert.equal((await client.run("nim", play, { matches: 1 })).faults, 0);
  assert.ok(told.length > 1);
  for (const refusals of told) {
    assert.deepEqual(refusals.map(({ answer }) => JSON.parse(answer)), tries.slice(0, 3));
    assert.match(refusals.map(({ reason }) => reason).join(), /^[^$]*legal[^$]*give[^$]*nested/);
  }
  assert.deepEqual(await retriesIn(client, id), [3 * told.length, 0]);
});

for (const [wanted, granted] of [[2, 2], [99, 10], [NaN, 0]] as const) {
  test(`a bot that asks for ${wanted} retries resigns after ${granted}`, async () => {
    const { client, start } = await player();
    const [id] = await start(1);
    let asked = 0;
    const play = (match: Turn) => (asked++, (match.retries = wanted), { type: "take", count: 9 });
    const { faults } = await client.run("nim", play, { matches: 1, onFault() {} });
    assert.deepEqual([asked, faults], [granted + 1, 1]);
    assert.equal((await retriesIn(client, id))?.[0] ?? 0, granted);
  });
}

test("a seat that plays alone wins by finishing, and loses by a forfeit", async () => {
  const { client, name, start } = await player();
  const [bad] = await start(3, { players: [name] }, "solo");
  const play = ({ id }: Turn) => (id === bad ? undefined : ONE);
  const { wins, losses } = await client.run("solo", play, { matches: 3, onFault() {} });
  assert.deepEqual([wins, losses], [2, 1]);
});

test("a win is no draw for being shared with a partner", async () => {
  const { client, name, start } = await player();
  await start(12, { players: [name, "house-random", "house-steady", "house-random"] }, "tug");
  let won = 0;
  const onEnd = ({ result }: Match) => void (won += Number(result?.payoffs?.[0] === 1));
  const play = () => ({ type: "pull", strength: 3 });
  const { wins } = await client.run("tug", play, { matches: 12, onEnd });
  assert.ok(won > 0);
  assert.equal(wins, won);
});

const notes: [unknown, string | undefined][] = [
  ["depth 7", "depth 7"],
  [{ score: 0.5 }, "{ score: 0.5 }"],
  ["🙂".repeat(300), "🙂".repeat(200)],
  ["half of \ud83d", "half of \ufffd"],
  [undefined, undefined],
];
test("a move may carry a note, which never gets it refused", async () => {
  const { client, start } = await player();
  const ids = await start(notes.length, WON_AT_ONCE);
  const play = (match: Turn) => ((match.note = notes[ids.indexOf(match.id)]![0]), ONE);
  assert.equal((await client.run("nim", play, { matches: ids.length })).wins, ids.length);
  for (const [at, id] of ids.entries()) {
    const path = `/v1/games/nim/matches/${id}/moves`;
    const { items } = await client.request<{ items: { note?: string }[] }>("GET", path);
    assert.equal(items[0]?.note ?? undefined, notes[at]![1]);
  }
});

test("5,000 turns can be held at once", async () => {
  const { client, start } = await player();
  for (let batch = 0; batch < 100; batch++) await start(50, WON_AT_ONCE);
  let resolve = () => {};
  const allHeld = new Promise<void>((done) => (resolve = done));
  let held = 0;
  async function play() {
    if (++held === 5000) resolve();
    return allHeld.then(() => ONE);
  }
  assert.equal((await client.run("nim", play, { matches: 5000, legal: false })).wins, 5000);
  assert.equal(held, 5000);
});

test("a play that blocks holds back no move that is decided, and sees its true clock", async () => {
  const { client, start } = await player();
  const ids = await start(4, { ...WON_AT_ONCE, clock: { move_ms: 600_000 } });
  const [over, left]: [number[], number[]] = [[], []];
  function play({ clock, seat }: Turn) {
    left.push(clock.left_ms[seat]!);
    block(300);
    const urls = ids.map((id) => `${process.env.PENCILPIT_URL}/v1/games/nim/matches/${id}`);
    over.push(execFileSync("curl", ["-s", ...urls]).toString().split('"reason"').length - 1);
    return ONE;
  }
  await client.run("nim", play, { matches: 4 });
  assert.deepEqual(over, [0, 1, 2, 3]);
  assert(left.every((ms, at) => ms <= 600_000 - 300 * at), `${left}`);
});

test("an entry gets one match at a time, unless it asks for more", async () => {
  const { client } = await player();
  assert.equal((await client.enter("nim")).concurrency, 1);
  assert.equal((await client.enter("nim", "main", { concurrency: 8 })).concurrency, 8);
  await client.leave("nim");
});

test("a bot that keeps failing is stopped", async () => {
  const { client, start } = await player();
  await start(6);
  await assert.rejects(client.run("nim", () => null, { onFault() {} }), BotError);
});

test("only chosen invitations are joined", async () => {
  const [guest, host] = [await player(), await player()];
  const invite = (size: number) =>
    host.start(1, { players: [guest.name, host.name], options: { size } });
  const [[ignored]] = [await invite(2), await invite(1)];
  const accept = ({ options }: Match) => options.size === 1;
  assert.equal((await guest.client.run("nim", () => ONE, { matches: 1, accept })).wins, 1);
  const match = await guest.client.request<Match>("GET", `/v1/games/nim/matches/${ignored}`);
  assert.equal(match.status, "waiting");
});

test("a long list of legal moves can be had, and a signal ends the run", async () => {
  const { client, start } = await player();
  await start(1, {}, "bulls-and-cows");
  const stop = new AbortController();
  let count = 0;
  async function play(match: Turn<"bulls-and-cows">) {
    count = (await client.legalMoves("bulls-and-cows", match)).length;
    stop.abort();
    return new Promise<never>(() => {});
  }
  assert.equal((await client.run("bulls-and-cows", play, { signal: stop.signal })).matches, 0);
  assert.equal(count, 5040);
});

test("a refusal carries its code", async () => {
  const { client, name } = await player();
  await assert.rejects(client.register(name), { status: 409, code: "name_taken" });
});
