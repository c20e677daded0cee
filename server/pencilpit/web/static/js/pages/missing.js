// The server cannot tell who asks for a page, so to it a hidden ladder or match is missing. If the
// API shows it to this browser's player, the page is asked for again, unchecked.

import { get, post } from "../api.js";
import { byId } from "../dom.js";
import { me, onChange } from "../identity.js";
import { attempt, complain } from "../page.js";
import { asPlayer, signIn } from "../sign_in.js";

const [path, kind] = /^\/games\/[^/]+\/(ladders|matches)\/[^/]+/.exec(location.pathname) ?? [];

function openAsMember() {
  const url = new URL(location);
  url.searchParams.set("unchecked", "true");
  location.replace(url);
}

async function look() {
  byId("member").hidden = Boolean(me());
  if (!me()) return;
  try {
    await get(`/v1${path}`);
    openAsMember();
  } catch (error) {
    if (error.code !== "not_found") complain(error);
  }
}

async function join({ target }) {
  const code = target.elements.code.value;
  if (await asPlayer(() => post(`/v1${path}/join`, { code }))) openAsMember();
}

if (path) {
  const form = byId("join");
  form.hidden = kind !== "ladders";
  form.addEventListener("submit", attempt(form.querySelector(".problem"), join));
  byId("member").addEventListener("click", signIn);
  byId("if-hidden").hidden = false;
  onChange(look);
  look();
}
