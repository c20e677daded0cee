// The SVG of each element of a drawing, with its place and with words for one that has no label.
// `unit` is a hundredth of the drawing.

import { svg } from "../dom.js";
import { isOpen } from "./hand.js";

const spoken = (point) => point.map((number) => Number(number.toFixed(1))).join(", ");

function centre(points) {
  const mean = (axis) => points.reduce((sum, point) => sum + point[axis], 0) / (points.length || 1);
  return [mean(0), mean(1)];
}

const writing = ([x, y], size, text) => svg("text", { x, y, "font-size": size }, text);

/** As on the list of players, even seats are round and odd ones square. */
function stone([x, y], radius, seat) {
  if (!(seat % 2)) return svg("circle", { class: "stone", cx: x, cy: y, r: radius });
  const side = 1.75 * radius;
  const box = { x: x - side / 2, y: y - side / 2, width: side, height: side, rx: side / 6 };
  return svg("rect", { class: "stone", ...box });
}

export function polygon(element) {
  const { points, text, seat } = element;
  const place = centre(points);
  const middles = points.map((point, index) => centre([point, points.at(index - 1)]));
  const room = Math.min(...middles.map(([x, y]) => Math.hypot(x - place[0], y - place[1])));
  const mark = text
    ? writing(place, room * Math.min(1.1, 2.6 / text.length), text)
    : seat !== undefined && stone(place, 0.62 * room, seat);
  const isWash = text && seat !== undefined;
  const nodes = [svg("polygon", { class: isWash && "wash", points: points.join(" ") }), mark];
  return { element, kind: "area", place, nodes, words: text || `area at ${spoken(place)}` };
}

export function line(element, unit) {
  const { x1, y1, x2, y2, through = [], width } = element;
  const way = [[x1, y1], ...through, [x2, y2]];
  const place = through[through.length >> 1] ?? centre(way);
  const stroke = (kind, size) => svg("path", { class: kind, d: path(way), "stroke-width": size });
  // A level line has no height of its own. These diamonds tile a lattice, so no tap falls between.
  const length = Math.hypot(x2 - x1, y2 - y1) || unit;
  const reach = length < 26 * unit && !through.length ? 0.5 : (3 * unit) / length;
  const [dx, dy] = [(x2 - x1) * reach, (y2 - y1) * reach];
  const corners = [[dx, dy], [-dy, dx], [-dx, -dy], [dy, -dx]];
  const diamond = corners.map(([x, y]) => [place[0] + x, place[1] + y]).join(" ");
  const thickness = width || 1.2 * unit;
  const nodes = [
    svg("polygon", { class: "reach", points: diamond, "pointer-events": !isOpen(element) && "none" }),
    stroke("halo", isOpen(element) && reach < 0.5 ? 6 * unit : thickness + 2.4 * unit),
    stroke("stroke", thickness),
  ];
  const words = `line from ${spoken(way[0])} to ${spoken(way.at(-1))}`;
  return { element, kind: "line", place, nodes, words };
}

/** A Catmull-Rom spline. One that ends where it began closes without a corner. */
function path(way) {
  const isLoop = way.length > 3 && String(way[0]) === String(way.at(-1));
  const points = [isLoop ? way.at(-2) : way[0], ...way, isLoop ? way[1] : way.at(-1)];
  const handle = (at, toward) =>
    points[at].map((n, axis) => n + (points[at + toward][axis] - points[at - toward][axis]) / 6);
  const pieces = way.slice(1).map((end, at) => `C${handle(at + 1, 1)} ${handle(at + 2, -1)} ${end}`);
  return `M${way[0]}${pieces.join("")}`;
}

export function dot(element, unit) {
  const { x, y, text, seat } = element;
  const [place, open] = [[x, y], isOpen(element)];
  const radius = element.radius || (text ? 5 : open || seat !== undefined ? 2.5 : 1.5) * unit;
  const circle = (kind, r) => svg("circle", { class: kind, cx: x, cy: y, r });
  const nodes = [
    open && circle("reach", Math.max(radius, 4 * unit)),
    circle("halo", radius + 1.2 * unit),
    open ? circle("ring", radius) : text && !element.radius && circle("written", radius),
    text ? writing(place, 1.2 * radius, text) : !open && stone(place, radius, seat ?? 0),
  ];
  const words = text && !open ? text : `${text || "dot"} at ${spoken(place)}`;
  return { element, kind: "dot", place, nodes, words };
}
