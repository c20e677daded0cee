// A bot's rating from one version to the next.

import { empty, svg } from "../dom.js";
import { scaleOf, writerFor } from "./scale.js";

const MOST_SHOWN = 10;
const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [400, 220, 44, 10, 44];

export function versionsChart(versions, behind) {
  const shown = versions.filter((each) => each.rated).slice(-MOST_SHOWN);
  if (shown.length < 2) {
    return empty("Once a bot has played a second version, its progress is drawn here.");
  }
  const [scale, write] = [scaleOf(shown), writerFor(shown[0])];
  const x = (index) => LEFT + ((index + 0.5) * (WIDTH - LEFT)) / shown.length;
  const y = (rating) => TOP + (1 - scale.at(rating)) * (HEIGHT - TOP - BOTTOM);
  const room = Math.floor(54 / shown.length);

  const rule = (tick) => [
    svg("line", { class: "rule", x1: LEFT, x2: WIDTH, y1: y(tick), y2: y(tick) }),
    svg("text", { class: "tick", x: LEFT - 6, y: y(tick), "aria-hidden": "true" }, write(tick)),
  ];
  const point = ({ player, version, rating, low, high }, index) => {
    const words = `${version}: ${write(rating)}, from ${write(low)} to ${write(high)}`;
    const name = version.length > room ? `${version.slice(0, room - 1)}…` : version;
    return svg(
      "a",
      { href: behind({ player, version }), "aria-label": words },
      svg("title", null, words),
      svg("line", { class: "span", x1: x(index), x2: x(index), y1: y(low), y2: y(high) }),
      svg("circle", { cx: x(index), cy: y(rating), r: 4.5 }),
      svg("text", { class: "value", x: x(index), y: HEIGHT - 22 }, write(rating)),
      svg("text", { x: x(index), y: HEIGHT - 7 }, name),
    );
  };
  const points = shown.map(({ rating }, index) => `${x(index)},${y(rating)}`).join(" ");
  return svg(
    "svg",
    { class: "history", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group" },
    scale.ticks.map(rule),
    svg("polyline", { points }),
    shown.map(point),
  );
}
