// The list of moves and forfeits. In a replay, each move leads to the step that it made.

import { getAsMe, list } from "../api.js";
import { empty, fill, h, say, unseen } from "../dom.js";
import { forfeited, sitter } from "../words.js";
import { moveWords } from "./move_words.js";
import { seatMark } from "./seats.js";

export class MoveLog {
  #list = h("ol");
  #queue = Promise.resolve();
  #steps = 0;
  #forfeits = 0;

  constructor({ root, announcer, route, schema }) {
    Object.assign(this, { root, announcer, route, schema });
  }

  /** Adds the moves and forfeits that a running match has gained. */
  catchUp(match) {
    return this.#inTurn(async () => {
      // With more than two seats, one can drop out without a step being made.
      const mayDrop = match.status === "playing" && match.players.length > 2;
      const lines = match.step > this.#steps || mayDrop ? await this.#newLines(match) : [];
      this.#list.append(...lines);
      this.#attach();
      if (!lines.length) return;
      this.root.scrollTop = this.root.scrollHeight;
      const said = lines.slice(-3).map((line) => line.querySelector(".said").textContent);
      say(this.announcer, said.join(". "));
    });
  }

  /** Reads an ended match's moves afresh, for its secrets are now out. */
  reread(match, addressOf, goTo) {
    return this.#inTurn(async () => {
      const link = (step) => ({
        href: addressOf(step),
        onclick: (event) => {
          if (event.ctrlKey || event.metaKey || event.shiftKey) return;
          event.preventDefault();
          goTo(step);
        },
      });
      this.#steps = this.#forfeits = 0;
      fill(this.#list, await this.#newLines(match, link));
      this.#attach();
    });
  }

  mark(step, addressOf) {
    const links = this.#list.querySelectorAll("a");
    links.forEach((link, index) => {
      link.ariaCurrent = index + 1 === step ? "step" : null;
      link.href = addressOf(index + 1);
    });
    const top = links[step - 1]?.offsetTop ?? 0;
    const { scrollTop, clientHeight } = this.root;
    const isInView = top >= scrollTop && top < scrollTop + clientHeight - 32;
    if (!isInView) this.root.scrollTop = top - clientHeight / 2;
  }

  #inTurn(task) {
    return (this.#queue = this.#queue.then(task, task));
  }

  async #newLines(match, link = () => null) {
    const cursor = String(this.#steps);
    const { items, forfeits } = await list(this.route, { cursor }, Infinity, getAsMe);
    const lines = [];
    const addForfeits = () => {
      while (forfeits[this.#forfeits]?.step <= this.#steps) {
        lines.push(forfeitLine(match, forfeits[this.#forfeits++]));
      }
    };
    addForfeits();
    for (const move of items) {
      this.#steps += 1;
      lines.push(this.#line(match, move, this.#steps, link(this.#steps)));
      addForfeits();
    }
    return lines;
  }

  #attach() {
    fill(this.root, this.#list.children.length ? this.#list : empty("No moves yet."));
  }

  #line(match, { seat, move, ms, opening, note }, step, link) {
    const words = move === null ? h("i", null, "a secret move") : moveWords(move, this.schema);
    const time = ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
    const content = [
      h("span", { class: "number" }, step),
      seatMark(seat),
      h("span", { class: "said" }, unseen(`${sitter(match, seat)}: `), words),
      h("small", null, opening ? "opening" : time),
    ];
    const noted = note && h("p", { class: "noted" }, unseen("Note: "), note);
    return h("li", null, h(link ? "a" : "div", link, content), noted || null);
  }
}

function forfeitLine(match, forfeit) {
  const said = `${sitter(match, forfeit.seat)} ${forfeited(forfeit)}`;
  const words = h("i", { class: "said" }, said);
  return h("li", null, h("div", null, h("span", { class: "number" }), seatMark(forfeit.seat), words));
}
