// What a visitor can do about a match, other than move: join it, leave it, or have another.

import { post } from "../api.js";
import { copyable } from "../copying.js";
import { byId, h } from "../dom.js";
import { gamePage, gameRoute } from "../links.js";
import { attempt } from "../page.js";
import { asPlayer } from "../sign_in.js";
import { and, clockTerms } from "../words.js";
import { playAgain } from "./rematch.js";

const routeOf = (match, ...rest) => gameRoute(match.game, "matches", match.id, ...rest);

function button(text, task, kind = null) {
  const onclick = attempt(byId("action-problem"), task);
  return h("button", { class: kind, "data-key": text, onclick }, text);
}

export function actions({ match, host, is_out: isOut }, onDone) {
  const resign = () => post(routeOf(match, "resign")).then(onDone);
  const another = h("a", { class: "button", href: gamePage(match.game) }, "New match");
  if (match.seat === null) return match.result && another;
  if (match.result) return [button("Play again", () => playAgain(match), "primary"), another];
  if (isOut) return another;
  if (match.status === "playing") {
    return button("Resign", () => confirm("Resign this match?") && resign());
  }
  if (match.players[match.seat] === host) return button("Call it off", resign);
  if (match.joined[match.seat]) {
    const leave = () => post(gamePage(match.game, "matches", match.id, "leave")).then(onDone);
    return button("Leave my seat", leave);
  }
  const warning = "The match cannot start without you, so this calls it off for everyone. Decline?";
  return button("Decline", () => (match.players.length < 3 || confirm(warning)) && resign());
}

/** What stands in the board's place until all have joined. */
export function invitation(match, onDone) {
  const join = () => asPlayer(() => post(routeOf(match, "join")).then(onDone));
  const panel = (title, ...rest) =>
    h("div", { class: "invitation stack" }, h("h2", null, title), rest);
  const terms = h("p", null, `The clock allows ${clockTerms(match.clock)}.`);
  const isOpen = match.players.includes(null);
  if (match.seat === null ? isOpen : !match.joined[match.seat]) {
    const hosts = and(match.players.filter((_, seat) => match.joined[seat]));
    return panel(`Play with ${hosts}?`, terms, button("Take the seat", join, "primary"));
  }
  if (match.seat === null) return panel("Not started yet", terms);
  const awaited = and(match.players.filter((name, seat) => name && !match.joined[seat]));
  const who = isOpen
    ? "Anyone who opens it can take an open seat."
    : `The invitation is on the front page for ${awaited}, and this link leads to it too.`;
  const needsKey = isOpen && "key" in byId("by-name").elements;
  return panel(
    isOpen ? "Send this link" : "Invitation sent",
    copyable(location.origin + location.pathname, "Invitation link"),
    h("p", null, `${who} Play starts here as soon as everyone has joined.`),
    needsKey && h("p", null, "A newcomer will also need this server’s registration key."),
  );
}
