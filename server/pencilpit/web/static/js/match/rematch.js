// "Play again", and the news that an opponent has pressed it.

import { get, post } from "../api.js";
import { byId, say } from "../dom.js";
import { gamePage } from "../links.js";
import { asPlayer } from "../sign_in.js";
import { pause } from "../waiting.js";
import { and } from "../words.js";

const GLANCE_SECONDS = 2;
const GLANCE_UNSEEN_SECONDS = 15;

const routeOf = (match) => gamePage(match.game, "matches", match.id, "rematch");

/** Offers a rematch, or accepts the one that is on offer, and goes there. */
export const playAgain = (match) =>
  asPlayer(async () => {
    const { id } = await post(routeOf(match));
    location.assign(gamePage(match.game, "matches", id));
  });

/** Says on the page and in the tab's title, for as long as it is open, who wants to play again. */
export async function announceOffers(match) {
  const [own, title] = [match.players[match.seat], document.title];
  const hasRival = match.players.some((name) => name && name !== own && !name.startsWith("house-"));
  if (match.seat === null || !hasRival) return;
  for (;;) {
    const offer = await get(routeOf(match)).catch(() => null);
    const isInvited = offer?.joined[offer.players.indexOf(own)] === false;
    say(byId("offer"), offer ? offerWords(offer, isInvited) : "");
    document.title = isInvited ? `Play again? · ${title}` : title;
    await pause(document.hidden ? GLANCE_UNSEEN_SECONDS : GLANCE_SECONDS);
  }
}

function offerWords({ players, joined }, isInvited) {
  if (!isInvited) return "You have a rematch open. “Play again” leads back to it.";
  const keen = players.filter((name, seat) => joined[seat] && !name.startsWith("house-"));
  return `${and(keen)} ${keen.length > 1 ? "want" : "wants"} to play again.`;
}
