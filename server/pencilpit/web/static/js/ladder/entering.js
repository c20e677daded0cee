// How to put a bot on a ladder.

import { copyable } from "../copying.js";
import { h } from "../dom.js";
import { address, gamePage } from "../links.js";

export function waysToEnter({ game, name, players, needs_code: needsCode }, hostsBots) {
  const flags = [
    `--game ${game}`,
    name !== "main" && `--ladder ${name}`,
    `--url ${location.origin}`,
    (players || needsCode) && "--name NAME",
    needsCode && "--code CODE",
  ];
  const upload = h("a", { href: address(gamePage(game, "submit"), { ladder: name }) }, "hand it in");
  return [
    h("p", null, h("a", { href: "/#bot-title" }, "Write a bot"), ", and run it on your own machine:"),
    copyable(`pencilpit bot bot.py ${flags.filter(Boolean).join(" ")}`, "The command that enters a bot"),
    hostsBots && h("p", null, "Or ", upload, ", and the server will play it."),
  ];
}
