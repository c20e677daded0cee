// How a player stands on one ladder or in one tournament, as its own page says it.

import { h } from "../dom.js";
import { address, ladderPage, matchesPage, versionTag } from "../links.js";
import { titles } from "../page.js";
import { score } from "../tournament/table.js";
import { count } from "../words.js";
import { ladderTags } from "./directory.js";
import { marks } from "./marks.js";
import { changeOf, measureOf, ratingOf } from "./scale.js";

export function careerSummary({ ladder, standing, players, career, placing, waiting_for: wanted }) {
  const { game, name } = ladder;
  const { newest, previous, versions } = career;
  const { player } = standing;
  const page = address(ladderPage(game, name), { player });
  const link = (text, filters) => h("a", { href: matchesPage(game, { ladder: name, player, ...filters }) }, text);
  const isAlone = versions === 1;
  const isBestApart = standing.rated && ![newest.version, previous?.version].includes(standing.version);
  return h(
    "div",
    { class: "career" },
    h("h3", null, h("a", { href: page }, `${titles[game]} · ${name}`), ladderTags(ladder), marks(standing)),
    h(
      "p",
      null,
      h("b", null, placeOf(ladder, standing, players, placing)),
      !ladder.format && standing.rated && standing.version !== newest.version && h("small", null, " with its best version"),
    ),
    h(
      "dl",
      null,
      line(isAlone ? measureOf(standing) : "Newest", newest, newest.rated && previous && changeOf(newest, previous)),
      previous && line("Before", previous, previous.version === standing.version && h("small", null, "best")),
      isBestApart && line("Best", standing),
    ),
    wanted && h("small", { class: "waiting" }, `Waiting for ${wanted}.`),
    h(
      "small",
      { class: "row" },
      newest.losses > 0 && link(isAlone ? "Latest losses" : "Newest’s losses", { version: newest.version, outcome: "loss" }),
      ladder.ended > 0 && link("Matches"),
      !isAlone && !ladder.format && h("a", { href: `${page}#versions` }, count(versions, "version")),
      newest.active && h("span", { class: "state live" }, "active"),
    ),
  );
}

function placeOf({ format }, { rated, rank }, players, placing) {
  if (!format) return rated && `Rank ${rank} of ${players}`;
  if (!placing?.place) return null;
  const place = `Place ${placing.place} of ${placing.of}`;
  if (format === "knockout") return place;
  const points = `${score(placing.points)} ${placing.points === 1 ? "point" : "points"}`;
  return `${place} · ${points}`;
}

function line(label, row, remark) {
  return h(
    "div",
    null,
    h("dt", null, label, versionTag(row.version)),
    h("dd", null, row.rated ? ratingOf(row) : h("small", null, "unrated"), " ", remark),
  );
}
