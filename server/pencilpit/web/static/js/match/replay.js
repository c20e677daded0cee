// An ended match, step by step. The page's address always leads back to what is shown.

import { get } from "../api.js";
import { empty, fill, h, svg } from "../dom.js";
import { address } from "../links.js";
import { complain, given } from "../page.js";
import { sitter } from "../words.js";

const PLAY_MS = 600;
const COPY = "Copy a link to this step";
const ICONS = {
  [COPY]: "M5 1h9v10h-3V9.5h1.5v-7h-6V4H5zM2 5h8v10H2zM3.5 6.5v7h5v-7z",
  Copied: "M6.2 13L1.5 8.3l1.3-1.3 3.4 3.4L13.2 3.4l1.3 1.3z",
  "First step": "M4 3h2v10H4zM13 3v10L6 8z",
  "Previous step": "M10.5 3L5 8l5.5 5 1-1.2L7.3 8l4.2-3.8z",
  Play: "M4.5 2.5v11L13.5 8z",
  Pause: "M4 3h3v10H4zM9 3h3v10H9z",
  "Next step": "M5.5 3L11 8l-5.5 5-1-1.2L8.7 8 4.5 4.2z",
  "Last step": "M10 3h2v10h-2zM3 3v10l7-5z",
};

export class Replay {
  #step;
  /** The seat whose view is shown, or null for every secret. */
  #seat;
  #frames = new Map();
  #isDrawing = false;
  #player = null;
  #addressTimer = null;
  #slider = h("input", { type: "range", min: 0, "aria-label": "Step" });
  #counter = h("span", { class: "counter" });
  #playButton = iconButton("Play", () => this.#togglePlay());

  constructor({ ended, route, board, log }) {
    Object.assign(this, { ended, route, board, log });
    const query = new URLSearchParams(location.search);
    const asked = (name) => (/^\d+$/.test(query.get(name)) ? Number(query.get(name)) : null);
    this.#step = Math.min(asked("at") ?? ended.step, ended.step);
    this.#seat = asked("seat") < ended.players.length ? asked("seat") : null;
  }

  async open(root) {
    const last = (this.#slider.max = this.ended.step);
    this.#slider.addEventListener("input", () => this.#jump(Number(this.#slider.value)));
    const buttons = [
      iconButton("First step", () => this.#jump(0)),
      iconButton("Previous step", () => this.#jump(this.#step - 1)),
      this.#playButton,
      iconButton("Next step", () => this.#jump(this.#step + 1)),
      iconButton("Last step", () => this.#jump(last)),
      iconButton(COPY, (event) => this.#copyLink(event.currentTarget)),
    ];
    const steps = h("div", { class: "steps-row" }, this.#slider, this.#counter);
    const viewpoints = given.hasSecrets && this.#viewpoints();
    fill(root, steps, h("div", { class: "row" }, h("div", null, buttons), viewpoints));
    root.hidden = false;
    document.addEventListener("keydown", (event) => this.#onKey(event));
    this.#show();
    await this.#listMoves();
  }

  async #listMoves() {
    await this.log.reread(this.ended, this.#seat, this.#addressOf, (step) => this.#jump(step));
    this.log.mark(this.#step, this.#addressOf);
  }

  #viewpoints() {
    const option = (name, seat) => h("option", { selected: seat === this.#seat }, name);
    const seats = this.ended.players.map((_, seat) => {
      return option(`As ${sitter(this.ended, seat)} saw it`, seat);
    });
    const onchange = ({ target }) => {
      this.#seat = target.selectedIndex ? target.selectedIndex - 1 : null;
      this.#goTo(this.#step);
      this.#listMoves().catch(complain);
    };
    const everything = option(given.reveals ? "With all secrets shown" : "As a spectator", null);
    return h("select", { "aria-label": "Point of view", onchange }, everything, seats);
  }

  #addressOf = (step) => address(location.pathname, { at: step, seat: this.#seat });

  async #copyLink(button) {
    const link = location.origin + this.#addressOf(this.#step);
    try {
      await navigator.clipboard.writeText(link);
      setIcon(button, "Copied");
      setTimeout(() => setIcon(button, COPY), 2000);
    } catch {
      // A page served over plain HTTP has no clipboard.
      prompt(COPY, link);
    }
  }

  #onKey(event) {
    const isTaken = event.ctrlKey || event.metaKey || event.altKey;
    if (isTaken || event.target.matches("input, select, textarea")) return;
    const [step, last] = [this.#step, this.ended.step];
    const to = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: last }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    this.#jump(to);
  }

  #jump(step) {
    if (this.#player) this.#togglePlay();
    this.#goTo(step);
  }

  #togglePlay() {
    if (this.#player) {
      clearInterval(this.#player);
      this.#player = null;
    } else {
      this.#goTo(this.#step === this.ended.step ? 0 : this.#step + 1);
      this.#player = setInterval(() => {
        if (this.#step === this.ended.step) this.#togglePlay();
        else if (!this.#isDrawing) this.#goTo(this.#step + 1);
      }, PLAY_MS);
    }
    setIcon(this.#playButton, this.#player ? "Pause" : "Play");
  }

  #goTo(step) {
    this.#step = Math.max(0, Math.min(step, this.ended.step));
    // Browsers refuse to rewrite the address as often as a slider moves.
    clearTimeout(this.#addressTimer);
    const rewrite = () => history.replaceState(null, "", this.#addressOf(this.#step));
    this.#addressTimer = setTimeout(rewrite, 150);
    this.#show();
  }

  /** One request at a time, and always for the step that is wanted by then. */
  async #show() {
    this.#slider.value = this.#step;
    this.#counter.textContent = `Step ${this.#step} of ${this.ended.step}`;
    this.log.mark(this.#step, this.#addressOf);
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    let drawn;
    while (drawn !== this.#addressOf(this.#step)) {
      drawn = this.#addressOf(this.#step);
      await this.#draw(drawn, this.#step, this.#seat);
    }
    this.#isDrawing = false;
  }

  async #draw(key, at, seat) {
    try {
      const query = { at, seat, reveal: seat === null, board: true, legal: false };
      if (!this.#frames.has(key)) this.#frames.set(key, await get(this.route, query));
      this.board.show(this.#frames.get(key), { seated: false });
    } catch (error) {
      if (at === this.ended.step) this.board.show(this.ended, { seated: false });
      else this.board.cover(empty(error.message));
    }
  }
}

function iconButton(name, onclick) {
  return setIcon(h("button", { class: "icon", onclick }), name);
}

function setIcon(button, name) {
  button.ariaLabel = button.title = name;
  const path = svg("path", { d: ICONS[name], "fill-rule": "evenodd" });
  fill(button, svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, path));
  return button;
}
