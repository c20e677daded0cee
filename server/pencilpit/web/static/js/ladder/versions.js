// A bot's rating from one version to the next: as a chart, and as a table.

import { h, svg } from "../dom.js";
import { count, figure } from "../words.js";
import { changeOf, measureOf, ratingOf, scaleOf, writerFor } from "./scale.js";
import { versionLabels } from "./version_labels.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [400, 220, 44, 28, 10, 44];
const MOST_LABELLED = 5;
const LETTER_WIDTH = 6.5;

/** Each of the rated `versions` is a point. A few, with the first and the last, are labelled. */
export function versionsChart(versions, behind) {
  const shown = versions.filter((each) => each.rated);
  if (shown.length < 2) return null;
  const [scale, write] = [scaleOf(shown), writerFor(shown[0])];
  const pitch = (WIDTH - LEFT - RIGHT) / shown.length;
  const x = (index) => LEFT + (index + 0.5) * pitch;
  const y = (rating) => TOP + (1 - scale.at(rating)) * (HEIGHT - TOP - BOTTOM);
  const labels = labelsOf(shown, versions, pitch);

  const rule = (tick) => [
    svg("line", { class: "rule", x1: LEFT, x2: WIDTH, y1: y(tick), y2: y(tick) }),
    svg("text", { class: "tick", x: LEFT - 6, y: y(tick), "aria-hidden": "true" }, write(tick)),
  ];
  const point = ({ player, version, rating, low, high }, index) => {
    const words = `${version}: ${write(rating)}, from ${write(low)} to ${write(high)}`;
    // The table has the same links, so the keyboard need not pass through every point.
    return svg(
      "a",
      { href: behind({ player, version }), "aria-label": words, tabindex: -1 },
      svg("title", null, words),
      svg("line", { class: "span", x1: x(index), x2: x(index), y1: y(low), y2: y(high) }),
      svg("circle", { cx: x(index), cy: y(rating), r: Math.max(1.2, Math.min(pitch / 2, 4.5)) }),
      labels.has(index) && [
        svg("text", { class: "value", x: x(index), y: HEIGHT - 22 }, write(rating)),
        svg("text", { class: "label", x: x(index), y: HEIGHT - 7 }, labels.get(index)),
      ],
    );
  };
  const points = shown.map(({ rating }, index) => `${x(index)},${y(rating)}`).join(" ");
  return svg(
    "svg",
    { class: "history", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group", "--bar": Math.min(pitch * 0.7, 8) },
    scale.ticks.map(rule),
    svg("polyline", { points }),
    shown.map(point),
  );
}

/** By a point's index. Names that cannot be cut give way to their numbers in the table. */
function labelsOf(shown, versions, pitch) {
  const gaps = Math.min(shown.length, MOST_LABELLED) - 1;
  const apart = (shown.length - 1) / gaps;
  const indexes = Array.from({ length: gaps + 1 }, (_, n) => Math.round(n * apart));
  const width = Math.min(Math.floor(apart) * pitch, pitch + 2 * RIGHT);
  const names = versionLabels(indexes.map((index) => shown[index].version), Math.floor(width / LETTER_WIDTH));
  return new Map(indexes.map((index, n) => [index, names?.[n] ?? `#${versions.indexOf(shown[index]) + 1}`]));
}

/** The newest `most` of `versions`, each against the last rated one before it. */
export function versionsTable(versions, most, behind) {
  const line = (row, index) => {
    const { player, version, rated, losses } = row;
    const before = versions.findLast((each, at) => at < index && each.rated);
    return h(
      "tr",
      null,
      h("td", { class: "faint" }, index + 1),
      h("th", { scope: "row" }, h("a", { class: "name", href: behind({ player, version }) }, version)),
      h("td", null, rated ? ratingOf(row) : h("small", null, row.disqualified ? "disqualified" : "unrated")),
      h("td", null, rated && before && changeOf(row, before)),
      h("td", null, h("a", { href: behind({ player, version, outcome: "loss" }) }, figure(losses)), h("small", null, ` of ${figure(row.matches)}`)),
    );
  };
  const measure = measureOf(versions.find((each) => each.rated) ?? versions[0]);
  const headings = ["#", "Version", measure, "Change", "Lost"].map((text) => h("th", { scope: "col" }, text));
  const indexes = [...versions.keys()].slice(-most).reverse();
  return h(
    "table",
    { class: "splits versions" },
    h("caption", null, `${count(versions.length, "version")}, newest first. ≈ marks a change that may be chance.`),
    h("thead", null, h("tr", null, headings)),
    h("tbody", null, indexes.map((index) => line(versions[index], index))),
  );
}
