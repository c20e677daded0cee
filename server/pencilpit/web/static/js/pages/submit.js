// The form that hands in a bot, and the list of what became of each.

import { download, list, request } from "../api.js";
import { byId, empty, fill, h, refill, say } from "../dom.js";
import { me, onChange } from "../identity.js";
import { gamePage, gameRoute, ladderPage, playerLink, versionTag } from "../links.js";
import { attempt, complain, given } from "../page.js";
import { asPlayer } from "../sign_in.js";

const MOST_SHOWN = 200;
const WAIT_SECONDS = 10;
const UPLOAD_SECONDS = 600;
const STRAY = /\/(\.|__pycache__\/|__MACOSX\/)/;

const form = byId("upload");
const { files, folder, ladder, code } = form.elements;
const route = (name, ...rest) => gameRoute(given.game, "ladders", name, "submissions", ...rest);
const read = (path, query, signal) => request("GET", path, { query, signal });
let following = new AbortController();

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read; choose it again.`));
    reader.readAsDataURL(file);
  });
}

/** The server would drop these too, but they may be far more than a request can hold. */
function withoutStrays(found) {
  const madeByTools = found.flatMap(({ webkitRelativePath: path }) => {
    const [, parent, name] = /^(.*\/)(pyvenv\.cfg|Cargo\.toml)$/.exec(path) ?? [];
    return name ? [name === "Cargo.toml" ? `${parent}target/` : parent] : [];
  });
  const isStray = (path) => STRAY.test(path) || madeByTools.some((each) => path.startsWith(each));
  return found.filter((file) => !isStray(file.webkitRelativePath));
}

async function send() {
  const chosen = [...files.files, ...withoutStrays([...folder.files])];
  if (!chosen.length) throw new Error("Choose your bot's file, zip or folder.");
  const pack = async (f) => ({ name: f.webkitRelativePath || f.name, base64: await base64(f) });
  const body = { files: await Promise.all(chosen.map(pack)), code: code.value.trim() || null };
  const path = route(ladder.value.trim());
  if (await asPlayer(() => request("POST", path, { body, seconds: UPLOAD_SECONDS }))) {
    files.value = folder.value = "";
    follow();
  }
}

function standing({ status, waiting_for, ladder }) {
  if (status === "failed") return "Not entered";
  if (status === "entered") return `Entered on ${ladder}`;
  return waiting_for ? `Waiting for ${waiting_for}` : "Being built and tried…";
}

function logs({ ladder, id }) {
  const place = h("div", { class: "stack" });
  const draw = ({ match, fault, output }) => [
    h("a", { href: gamePage(given.game, "matches", match) }, `Match ${match}`),
    [fault, output].filter(Boolean).map((text) => h("pre", { tabindex: 0 }, text)),
  ];
  async function load({ target }) {
    if (!target.open) return;
    const { items } = await read(route(ladder, id, "logs"));
    fill(place, items.length ? items.map(draw) : empty("It has printed nothing."));
  }
  const ontoggle = (event) => load(event).catch(complain);
  return h("details", { ontoggle }, h("summary", null, "Logs"), place);
}

function card(each) {
  const problem = h("p", { class: "problem", role: "alert" });
  const source = route(each.ladder, each.id, "source");
  const onclick = attempt(problem, () => download(source, `${each.player}-${each.version}.zip`));
  const when = new Date(each.created_at).toLocaleString();
  return h(
    "article",
    { class: ["submission", each.status] },
    h("strong", null, standing(each)),
    h("p", null, playerLink(each.player), " ", versionTag(each.version), ` ${each.language}, ${when}`),
    each.failure && h("pre", { tabindex: 0 }, each.failure),
    h(
      "div",
      { class: "row" },
      each.status === "entered" && h("a", { href: ladderPage(given.game, each.ladder) }, "Standings"),
      h("a", { href: gamePage(given.game, "matches", each.trial) }, "Trial match"),
      h("button", { class: "plain", type: "button", onclick }, "Source"),
    ),
    problem,
    logs(each),
  );
}

const show = (items) =>
  refill(byId("submissions"), items, () => (items.length ? items.map(card) : empty("None yet.")));

/** Shows the chosen ladder's submissions, until none is pending. */
async function follow() {
  following.abort();
  const { signal } = (following = new AbortController());
  const name = ladder.value.trim();
  try {
    while (me() && name) {
      const page = (path, query) => read(path, query, signal);
      const { items } = await list(route(name), {}, MOST_SHOWN, page);
      show(items);
      say(byId("news"), items.length ? standing(items[0]) : "");
      const pending = items.find((each) => each.status === "pending");
      if (!pending) return;
      await page(route(name, pending.id), { wait: WAIT_SECONDS });
    }
    show([]);
  } catch (error) {
    if (signal.aborted) return;
    // A hidden ladder is not there until its code has been sent.
    if (["not_found", "unauthorized"].includes(error.code)) show([]);
    else complain(error);
  }
}

const query = new URLSearchParams(location.search);
const cameFrom = /\/ladders\/([\w-]+)/.exec(document.referrer)?.[1];
ladder.value = query.get("ladder") || cameFrom || ladder.value;
code.value = query.get("code") ?? "";
files.addEventListener("change", () => (folder.value = ""));
folder.addEventListener("change", () => (files.value = ""));
ladder.addEventListener("change", follow);
form.addEventListener("submit", attempt(form.querySelector(".problem"), send));
onChange(follow);
byId("send").disabled = false;
follow();
