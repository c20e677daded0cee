// Asks for a name at the moment that one is needed, and not before.

import { create, request } from "./api.js";
import { byId } from "./dom.js";
import { former, me, remember } from "./identity.js";
import { madeUpName, tidyName } from "./names.js";
import { attempt } from "./page.js";

const dialog = byId("sign-in");
const [byName, byToken] = [byId("by-name"), byId("by-token")];

function onSubmit(form, credentials) {
  const submit = attempt(form.querySelector(".problem"), async () => {
    remember(await credentials(form.elements));
    dialog.close();
  });
  form.addEventListener("submit", submit);
}

onSubmit(byName, async ({ name, key }) => {
  name.value = tidyName(name.value);
  if (!/^[\w-]{1,32}$/.test(name.value)) {
    throw new Error("A name is 1 to 32 plain letters, digits, hyphens or underscores.");
  }
  try {
    return await create("/v1/players", { name: name.value, registration_key: key?.value }, null);
  } catch (error) {
    if (error.code !== "name_taken" || /^house-/i.test(name.value)) throw error;
    byId("have-token").open = true;
    const cure = "If it is yours, give its token below; if not, choose another.";
    throw new Error(`The name ${name.value} is taken. ${cure}`);
  }
});

onSubmit(byToken, async (fields) => {
  const [token] = /pp_[\w-]+/.exec(fields.token.value) ?? [];
  if (!token) throw new Error("A token starts with pp_.");
  return { ...(await request("GET", "/v1/me", { token })), token };
});

byId("cancel-sign-in").addEventListener("click", () => dialog.close());

/** This browser's player, or null if the visitor would rather not be one. */
export async function signIn() {
  if (me()) return me();
  byName.elements.name.value ||= former()?.name ?? madeUpName();
  byToken.elements.token.value = former()?.token ?? "";
  dialog.showModal();
  byName.elements.name.select();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return me();
}

/** Runs a task that needs a player. If the token proves stale, it asks for a name afresh. */
export async function asPlayer(task) {
  while (await signIn()) {
    try {
      return await task(me());
    } catch (error) {
      if (error.code !== "unauthorized") throw error;
    }
  }
  return null;
}
