// Polygons, lines and dots. A drawing is one tab stop, and the arrow keys move within it.

import { svg } from "../dom.js";
import { ink, tint } from "./cell.js";
import { isOpen } from "./hand.js";
import { dot, line, polygon } from "./shapes.js";

export function drawDrawing(drawing, hand, key) {
  const { width, height, label, polygons = [], lines = [], dots = [] } = drawing;
  const unit = Math.max(width, height, Number.EPSILON) / 100;
  const overhang = ({ text, radius }) => radius || (text ? 8 : 4) * unit;
  const margin = Math.max(2 * unit, ...dots.map(overhang));
  const shapes = [
    ...polygons.map((each) => polygon(each, unit)),
    ...lines.map((each) => line(each, unit)),
    ...dots.map((each) => dot(each, unit)),
  ];
  for (const shape of shapes) shape.node = group(shape);

  function group(shape) {
    const { element, kind, place, nodes } = shape;
    const [click, words] = [hand.clickOn(element), element.label || shape.words];
    const owner = element.seat !== undefined && hand.nameOf(element.seat);
    const state = [owner, kind === "line" && isOpen(element) && "not drawn"];
    // What only decorates would drown out the rest.
    const isSilent = !(element.label || element.text || isOpen(element) || (owner && !label));
    const attributes = {
      class: [
        kind,
        ink(element.seat),
        tint(element.colour),
        ...(element.marks ?? []),
        isOpen(element) && "open",
        click && "offered",
        hand.holds(element) && "held",
        hand.isTarget(element) && "target",
      ],
      role: click ? "button" : "img",
      "aria-label": [words, ...state].filter(Boolean).join(", "),
      "aria-hidden": isSilent && "true",
      "data-key": `${key} ${kind} ${place}`,
      tabindex: hand.seated && !isSilent && -1,
      onclick: (event) => hand.press(element, words, event),
      onkeydown: (event) => onKey(event, shape),
      // Not `focus`, whose listener would make any SVG element focusable.
      onkeyup: () => shape.node.matches(":focus") && makeTabStop(shape),
    };
    return svg("g", attributes, nodes);
  }

  function onKey(event, shape) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const stops = shapes.filter((each) => each === shape || isOpen(each.element));
    if (event.key === "Enter" || event.key === " ") {
      if (!event.repeat) hand.clickOn(shape.element)?.();
    } else if (event.key.startsWith("Arrow")) neighbour(stops, shape, event.key, unit)?.node.focus();
    else return;
    event.preventDefault();
  }

  function makeTabStop(chosen) {
    for (const { node } of shapes) if (node.tabIndex === 0) node.tabIndex = -1;
    if (chosen) chosen.node.tabIndex = 0;
  }

  const open = shapes.filter(({ element }) => isOpen(element));
  if (hand.seated) makeTabStop(open[open.length >> 1]);
  const [across, down] = [width + 2 * margin, height + 2 * margin];
  const attributes = {
    class: "drawing",
    viewBox: [-margin, -margin, across, down].join(" "),
    role: "group",
    "aria-label": label || "Drawing",
    "--aspect": across / down,
  };
  return svg("svg", attributes, shapes.map(({ node }) => node));
}

/** Left and right go in reading order, and so reach everything. Up and down go to the next row. */
function neighbour(stops, from, key, unit) {
  const row = ({ place }) => Math.round(place[1] / unit / 2);
  const ordered = stops.toSorted((a, b) => row(a) - row(b) || a.place[0] - b.place[0]);
  if (key === "ArrowLeft" || key === "ArrowUp") ordered.reverse();
  const later = ordered.slice(ordered.indexOf(from) + 1);
  if (key === "ArrowLeft" || key === "ArrowRight") return later[0];
  const gap = ({ place }) => Math.round(Math.hypot(...place.map((n, i) => n - from.place[i])) / unit);
  return later.filter((each) => row(each) !== row(from)).sort((a, b) => gap(a) - gap(b))[0];
}
