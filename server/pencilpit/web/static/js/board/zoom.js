// Enlarges a board whose squares are too small for a finger. It then scrolls sideways.

import { h } from "../dom.js";
import { SMALLEST_SURE_TARGET, hasMouse } from "./hand.js";

const PICTURE = ".grid-frame, .drawing";
const TARGET = ".grid .cell, .drawing .open";
const SMALL = 0.75 * SMALLEST_SURE_TARGET;

export class Zoom {
  /** The picture's width in pixels while it is enlarged. */
  #width = null;
  #fitting = null;
  #latest = "";
  #button = h("button", { class: "zoom", hidden: true, onclick: () => this.#toggle() }, "Enlarge");
  #redraw;

  constructor(redraw) {
    this.#redraw = redraw;
  }

  /** A board's nodes, with the button after the picture if there is just one. */
  wrap(nodes, isSeated) {
    const pictures = nodes.filter((node) => node && node.matches(PICTURE));
    if (hasMouse.matches || !isSeated || pictures.length !== 1) return nodes;
    const framed = (node) =>
      this.#width ? h("div", { class: "zoomed scrolls", "--width": `${this.#width}px` }, node) : node;
    return nodes.map((node) => (node === pictures[0] ? [framed(node), this.#button] : node));
  }

  /** Once they are on the page: offers the button if it would help, and follows the latest move. */
  settle(root) {
    if (!this.#button.isConnected) return;
    if (this.#width) return this.#follow(root.querySelector(".zoomed"));
    const target = root.querySelector(TARGET)?.getBoundingClientRect();
    const size = target && Math.min(target.width, target.height);
    this.#button.hidden = !(size < SMALL);
    this.#fitting = (root.querySelector(PICTURE).clientWidth * (SMALLEST_SURE_TARGET - 2)) / size;
  }

  #follow(frame) {
    const marked = frame.querySelector(".recent");
    const latest = marked?.dataset.key ?? "none";
    if (latest === this.#latest) return;
    this.#latest = latest;
    const centre = frame.querySelector(".held") ?? marked ?? frame.firstChild;
    centre.scrollIntoView({ block: "nearest", inline: "center" });
  }

  #toggle() {
    [this.#width, this.#latest] = [this.#width ? null : Math.round(this.#fitting), ""];
    this.#button.textContent = this.#width ? "Show the whole board" : "Enlarge";
    this.#redraw();
  }
}
