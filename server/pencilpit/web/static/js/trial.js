// Lets a reader of the reference send a request, or copy it as a curl command. What one reply gives,
// a player, a match or a ladder, carries over to the other requests.

import { copyable } from "./copying.js";
import { fill, h } from "./dom.js";
import { me, onChange, remember } from "./identity.js";
import { madeUpName } from "./names.js";
import { attempt, given } from "./page.js";
import { signIn } from "./sign_in.js";

const LONGEST_REPLY = 20_000;
const REGISTER = "/v1/players";
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** By the word before it in a path, such as `matches`: the id or name of the last made here. */
const made = { ladders: "main" };
const refreshers = [];
const refreshAll = () => refreshers.forEach((refresh) => refresh());
onChange(refreshAll);

export function offerTrial(root) {
  const { method, path, body, needsToken } = root.dataset;
  const target = h("input", { spellcheck: "false", oninput: showCommand });
  const content = h("textarea", { rows: 2, spellcheck: "false", oninput: showCommand });
  const [command, answer] = [h("div"), h("div", { class: "stack", role: "status" })];
  const problem = h("p", { class: "problem", role: "alert" });
  const url = () => `${location.origin}/${target.value.trim().replace(/^\/+/, "")}`;

  /** A default shows only in a field that the reader has not typed in. */
  function refresh() {
    target.defaultValue = examplePath(path);
    content.defaultValue = exampleBody(path, body);
    showCommand();
  }

  function showCommand() {
    const words = [
      "curl",
      method !== "GET" && `-X ${method}`,
      quoted(url()),
      needsToken !== undefined && '-H "Authorization: Bearer $TOKEN"',
      body && `-d ${quoted(content.value)}`,
    ];
    fill(command, copyable(words.filter(Boolean).join(" "), "As a curl command"));
  }

  async function send() {
    const [blank] = /\{\w+\}/.exec(target.value) ?? [];
    if (blank) throw new Error(`Put a real value in the place of ${blank}.`);
    if (needsToken !== undefined && !(await signIn())) return;
    const headers = me() && path !== REGISTER ? { Authorization: `Bearer ${me().token}` } : {};
    const reply = await fetch(url(), { method, headers, body: body ? content.value : null });
    const { text, value } = await read(reply);
    const status = h("p", null, h("b", null, `${reply.status} ${reply.statusText}`));
    if (reply.status === 201) made[path.split("/").at(-1)] = value?.id ?? value?.name;
    const carried = reply.ok && value?.token && carryOver(value);
    fill(answer, status, h("pre", { tabindex: 0 }, h("code", null, text)), carried || null);
    refreshAll();
  }

  const form = h(
    "form",
    { class: "stack", onsubmit: attempt(problem, send) },
    h("label", null, "Path and query", target),
    body ? h("label", null, "Body", content) : null,
    command,
    h("div", { class: "row" }, h("button", { class: "primary" }, "Send")),
    problem,
    answer,
  );
  fill(root, h("h3", null, "Try it"), form);
  refreshers.push(refresh);
  refresh();
}

const examplePath = (path) =>
  path
    .replace(/(\w+)\/\{(id|ladder)\}/g, (blank, kind) => (made[kind] ? `${kind}/${made[kind]}` : blank))
    .replace("players/{name}", (blank) => (me() ? `players/${me().name}` : blank));

/** The examples call their caller "ada". */
function exampleBody(path, body) {
  if (path !== REGISTER) return me() ? body.replace('"ada"', `"${me().name}"`) : body;
  return `{"name": "${madeUpName()}"${given.needsKey ? ', "registration_key": ""' : ""}}`;
}

/** Another player's token is the only proof of that name, so it is not given up unasked. */
function carryOver(player) {
  const note = h("p");
  const adopt = () => {
    remember(player);
    fill(note, `This browser now plays as ${player.name}, and sends this token with each request.`);
  };
  const warning = () => `Unless you have copied the token of ${me()?.name}, that name is lost. Go on?`;
  const onclick = () => confirm(warning()) && adopt();
  if (!me() || me().name === player.name) adopt();
  else fill(note, h("button", { type: "button", onclick }, `Play as ${player.name} instead`));
  return note;
}

/** The start of a reply, since a stream of records may be vast. */
async function read(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    text += chunk.value;
    if (text.length > LONGEST_REPLY) {
      await reader.cancel();
      return { text: `${text.slice(0, LONGEST_REPLY)}…` };
    }
  }
  if (!/[/+]json/.test(reply.headers.get("content-type"))) return { text };
  const value = JSON.parse(text);
  return { text: JSON.stringify(value, null, 2), value };
}
