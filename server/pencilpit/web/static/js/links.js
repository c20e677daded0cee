// The addresses of pages. A game's routes in the API are its pages' addresses under /v1.

import { h } from "./dom.js";

export function address(path, query = {}) {
  const pairs = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  // The API takes a `+` for itself.
  return pairs.length ? `${path}?${String(new URLSearchParams(pairs)).replaceAll("+", "%20")}` : path;
}

export const gamePage = (game, ...rest) =>
  `/games/${[game, ...rest].map(encodeURIComponent).join("/")}`;
export const gameRoute = (...parts) => `/v1${gamePage(...parts)}`;
/** What only the pages read of a game. */
export const gameData = (...parts) => `/data${gamePage(...parts)}`;
export const matchesPage = (game, filters) => address(gamePage(game, "matches"), filters);
export const playerPage = (name) => `/players/${encodeURIComponent(name)}`;

export function ladderPage(game, ladder) {
  const duel = /^duel-(.+)/.exec(ladder);
  return duel ? gamePage(game, "duels", duel[1]) : gamePage(game, "ladders", ladder);
}

export const playerLink = (name) => h("a", { class: "name", href: playerPage(name) }, name);

/** The version of a bot that names none says nothing, and is left out. */
export const versionTag = (version) =>
  version && version !== "1" && h("span", { class: "version" }, version);
