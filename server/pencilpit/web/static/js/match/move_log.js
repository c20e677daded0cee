// The list of moves and forfeits. In a replay, each move leads to the step that it made.

import { list } from "../api.js";
import { empty, fill, h, refill, say, unseen } from "../dom.js";
import { forfeited, sitter } from "../words.js";
import { moveWords } from "./move_words.js";
import { seatMark } from "./seats.js";

export class MoveLog {
  #list = h("ol");
  #queue = Promise.resolve();
  /** Each move so far, with the element that holds its `words`. */
  #moves = [];
  #forfeits = 0;

  constructor({ root, announcer, route, schema, revealsMoves }) {
    Object.assign(this, { root, announcer, route, schema, revealsMoves });
  }

  /** Adds the moves and forfeits that a running match has gained, and the secrets it has let out. */
  catchUp({ match, forfeits }) {
    return this.#inTurn(async () => {
      const isBehind = match.step > this.#moves.length || forfeits.length > this.#forfeits;
      const lines = isBehind ? await this.#newLines(match) : [];
      this.#list.append(...lines);
      this.#attach();
      if (!lines.length) return;
      this.root.scrollTop = this.root.scrollHeight;
      const said = lines.slice(-3).map((line) => line.querySelector(".said").textContent);
      say(this.announcer, said.join(". "));
    });
  }

  /** Reads an ended match's moves afresh, with when `seat`, if not null, saw the secret ones. */
  reread(match, seat, addressOf, goTo) {
    return this.#inTurn(async () => {
      const link = (step) => ({
        href: addressOf(step),
        onclick: (event) => {
          if (event.ctrlKey || event.metaKey || event.shiftKey) return;
          event.preventDefault();
          goTo(step);
        },
      });
      [this.#moves, this.#forfeits] = [[], 0];
      fill(this.#list, await this.#newLines(match, link, seat));
      this.#attach();
    });
  }

  mark(step, addressOf) {
    for (const each of this.#moves) if (each.hidden_until) this.#word(each, step < each.hidden_until);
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

  async #newLines(match, link = () => null, seat = null) {
    const moves = this.#moves;
    const secret = this.revealsMoves ? moves.findIndex(({ move }) => move === null) : -1;
    const from = secret < 0 ? moves.length : secret;
    const query = { cursor: String(from), names: true, seat };
    const { items, forfeits } = await list(this.route, query, Infinity);
    items.splice(0, moves.length - from).forEach((again, index) => {
      const known = moves[from + index];
      if (known.move === null) this.#word(Object.assign(known, again));
    });
    const lines = [];
    const addForfeits = () => {
      while (forfeits[this.#forfeits]?.step <= moves.length) {
        lines.push(forfeitLine(match, forfeits[this.#forfeits++]));
      }
    };
    addForfeits();
    for (const move of items) {
      moves.push(Object.assign(move, { words: h("span") }));
      this.#word(move);
      lines.push(this.#line(match, move, moves.length, link(moves.length)));
      addForfeits();
    }
    return lines;
  }

  #attach() {
    fill(this.root, this.#list.children.length ? this.#list : empty("No moves yet."));
  }

  #word({ move, name, words }, isHidden = move === null) {
    refill(words, isHidden, () => {
      return isHidden ? h("i", null, "a secret move") : (name ?? moveWords(move, this.schema));
    });
  }

  #line(match, { seat, words, ms, opening, note }, step, link) {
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
  const said = `${sitter(match, forfeit.seat)} ${forfeited(match, forfeit)}`;
  const words = h("i", { class: "said" }, said);
  return h("li", null, h("div", null, h("span", { class: "number" }), seatMark(forfeit.seat), words));
}
