import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { breaks } from "./breaks.js";

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const json = (name) => ({ content: { "application/json": { schema: ref(name) } } });
const object = (properties, ...required) => ({ type: "object", properties, required });
const orNull = (schema) => ({ anyOf: [schema, { type: "null" }] });

/** A small document in the shapes of the real one, after `change`. */
function document(change = () => {}) {
  const post = {
    operationId: "move",
    security: [{}, { token: [] }],
    parameters: [{ name: "wait", in: "query", schema: { type: "number", maximum: 60 } }],
    requestBody: json("NewMove"),
    responses: { 200: { description: "OK", ...json("Match") } },
  };
  const get = { operationId: "get", security: [{ token: [] }], responses: { ...post.responses } };
  const schemas = {
    NewMove: object({ move: ref("Move"), step: orNull({ type: "integer" }) }, "move"),
    Move: { anyOf: [ref("Push"), ref("Pass")] },
    Push: object({ type: { enum: ["push"] }, by: { type: "integer", default: 1 } }, "type"),
    Pass: object({ type: { enum: ["pass"] } }, "type"),
    Match: object({ id: { type: "string" }, view: orNull(ref("View")), last: ref("Move") }, "id"),
    View: object({ at: { type: "array", prefixItems: [{ type: "integer" }] } }, "at"),
  };
  const paths = { "/moves": { post, get } };
  change({ paths, post, get, schemas, ...schemas });
  const info = { title: "test", version: "1" };
  return JSON.parse(JSON.stringify({ openapi: "3.1.0", info, paths, components: { schemas } }));
}

function addRequired(schema) {
  schema.properties.extra = { type: "string" };
  schema.required.push("extra");
}

const BREAKING = {
  "removing a route": ({ paths }) => delete paths["/moves"].get,
  "renaming an operation": ({ post }) => (post.operationId = "play"),
  "asking for a token": ({ post }) => post.security.shift(),
  "removing a parameter": ({ post }) => post.parameters.pop(),
  "requiring a parameter": ({ post }) => (post.parameters[0].required = true),
  "lowering a maximum": ({ post }) => (post.parameters[0].schema.maximum = 30),
  "changing a status": ({ post }) => (post.responses = { 201: post.responses[200] }),
  "removing a request's optional field": ({ NewMove }) => delete NewMove.properties.step,
  "requiring more of a request": ({ NewMove }) => addRequired(NewMove),
  "requiring more of what is both sent and received": ({ Push }) => addRequired(Push),
  "refusing null": ({ NewMove }) => (NewMove.properties.step = { type: "integer" }),
  "changing a default": ({ Push }) => (Push.properties.by.default = 2),
  "removing a kind of move": ({ Move }) => Move.anyOf.pop(),
  "removing a reply's field": ({ Match }) => delete Match.properties.view,
  "leaving out a reply's field at times": ({ View }) => View.required.pop(),
  "replying with null": ({ Match }) => (Match.properties.id = orNull({ type: "string" })),
  "changing a type in a tuple": ({ View }) => (View.properties.at.prefixItems[0].type = "string"),
  "renaming a schema": ({ schemas, Match, View }) => {
    Object.assign(schemas, { Sight: View, View: undefined });
    Match.properties.view = orNull(ref("Sight"));
  },
};

const HARMLESS = {
  "adding a route": ({ paths, get }) => (paths["/more"] = { get }),
  "adding a parameter": ({ post }) => post.parameters.unshift({ name: "at", in: "query" }),
  "raising a maximum": ({ post }) => (post.parameters[0].schema.maximum = 120),
  "no longer asking for a token": ({ get }) => get.security.unshift({}),
  "adding an optional field": ({ Push }) => (Push.properties.extra = { type: "string" }),
  "adding to a reply": ({ Match, View }) => [Match, View].forEach(addRequired),
  "adding an error": ({ post }) => (post.responses[409] = { description: "Taken" }),
  "adding to every member of a union": ({ Push, Pass }) => {
    for (const each of [Push, Pass]) each.properties.extra = { type: "string" };
  },
  "explaining more": ({ post, Push }) => {
    Object.assign(post, { summary: "Move", tags: ["game"] });
    Object.assign(Push, { description: "A push.", examples: [{ type: "push" }] });
    post.responses[200].links = { again: { operationId: "move" } };
  },
};

for (const [name, change] of Object.entries(BREAKING)) {
  test(`${name} breaks clients`, () => assert.ok(breaks(document(), document(change)).length));
}
for (const [name, change] of Object.entries(HARMLESS)) {
  test(`${name} breaks none`, () => assert.deepEqual(breaks(document(), document(change)), []));
}

function repository(t) {
  const cwd = mkdtempSync(join(tmpdir(), "api-compatibility-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  const env = { PATH: process.env.PATH };
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  const git = (...words) => execFileSync("git", [...identity, ...words], { cwd, env });
  const script = fileURLToPath(new URL("check.js", import.meta.url));
  const check = () => spawnSync(process.execPath, [script], { cwd, env, encoding: "utf8" });
  function commit(change, { baseline } = {}) {
    const text = JSON.stringify(document(change));
    writeFileSync(join(cwd, "openapi/v1.json"), text);
    if (baseline) writeFileSync(join(cwd, `openapi/${baseline}.json.gz`), gzipSync(text));
    git("add", ".");
    git("commit", "--quiet", "--allow-empty", "--message=Change");
  }
  mkdirSync(join(cwd, "openapi"));
  git("init", "--quiet");
  return { commit, check };
}

test("every release stays protected when another is added", (t) => {
  const { commit, check } = repository(t);
  commit(undefined, { baseline: "v1-baseline" });
  commit(HARMLESS["adding a route"], { baseline: "v1-baseline-2" });
  assert.equal(check().status, 0);

  commit(undefined, { baseline: "v1-baseline-3" });
  assert.match(check().stderr, /v1-baseline-2\.json\.gz.*\n {2}remove paths \/more/);
});

test("a break fails the check however long ago it was committed, until a new baseline", (t) => {
  const { commit, check } = repository(t);
  commit(undefined, { baseline: "v1-baseline" });
  commit(HARMLESS["adding a route"]);
  assert.equal(check().status, 0);

  commit();
  commit();
  assert.equal(check().status, 1);
  assert.match(check().stderr, /breaks clients of commit \w+.*\n {2}remove paths \/more/);

  commit(BREAKING["removing a route"]);
  assert.match(check().stderr, /breaks clients of the baseline.*\n {2}remove paths \/moves get/);

  commit(BREAKING["removing a route"], { baseline: "v1-baseline" });
  assert.equal(check().status, 0);
});

test("a reply's maximum may rise only to Gomoku's board of 20", () => {
  const reply = (game, maximum) =>
    document(({ paths, get, Match }) => {
      Match.properties.size = { type: "integer", maximum };
      delete paths["/moves"];
      paths[`/v1/games/${game}/matches`] = { get };
    });
  assert.deepEqual(breaks(reply("gomoku", 19), reply("gomoku", 20)), []);
  assert.equal(breaks(reply("gomoku", 19), reply("gomoku", 21)).length, 1);
  assert.equal(breaks(reply("go", 19), reply("go", 20)).length, 1);
});
