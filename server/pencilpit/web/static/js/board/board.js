// A match's board, which a seated player can play on.

import { empty, fill, h, say } from "../dom.js";
import { sitter, spaced } from "../words.js";
import { MoveForm, outline } from "./bare.js";
import { Draft } from "./draft.js";
import { Field } from "./field.js";
import { Hand, hasMouse, isOpen } from "./hand.js";
import { drawParts, elementsOf } from "./parts.js";
import { withSliding } from "./sliding.js";

const BUTTONS = ".field, .buttons, .move-form";
const PICTURES = ".grid-frame, .grids, .drawing";
const MOST_TARGETS = 12;

export class Board {
  #root;
  #send;
  #hand;
  #form;
  #draft;
  #match = null;
  #shown = "";
  #sentTurn = null;
  #refusal = h("p", { id: "refusal", class: "problem", role: "alert" });

  /** `send(turn, move)` makes a move, or throws the reason why not. `preview` is a Draft's. */
  constructor(root, moveSchema, { send, preview }) {
    [this.#root, this.#send] = [root, send];
    const play = (move) => this.#play(move);
    const redraw = () => this.#redraw();
    const refuse = (why) => say(this.#refusal, why);
    const pick = (name) => this.#draft.add(name);
    const field = new Field({ play, refuse, onType: redraw });
    this.#draft = new Draft({ preview, refuse, onChange: () => this.#hand.hold(null) });
    this.#hand = new Hand({ play, pick, redraw, field });
    this.#hand.nameOf = (seat) => sitter(this.#match, seat);
    this.#form = new MoveForm(moveSchema, { play, refuse });
    root.addEventListener("keydown", (event) => this.#onKey(event));
  }

  show(match, { seated }) {
    const shown = JSON.stringify([match.board, match.view, match.turn, seated]);
    if (shown === this.#shown) return;
    const [hand, isNewTurn] = [this.#hand, match.turn !== this.#match?.turn];
    if (isNewTurn) say(this.#refusal, "");
    if (isNewTurn || !seated) this.#draft.clear();
    else this.#draft.refresh();
    [this.#match, this.#shown, hand.seated, hand.aim] = [match, shown, seated, null];
    const same = (cell) => hand.held?.name && cell.name === hand.held.name && cell.moves_to;
    hand.held = elementsOf(this.#parts).find(same) ?? null;
    withSliding(this.#root, () => this.#redraw());
    if (seated) this.#takeFocus();
    if (hand.toMove && isNewTurn) this.#bringControlsIntoView();
  }

  /** Shows something else in the board's place. */
  cover(...children) {
    this.#shown = "";
    fill(this.#root, children);
  }

  get #parts() {
    return this.#draft.board ?? this.#match.board ?? [];
  }

  #redraw() {
    const [match, hand, parts, { picks }] = [this.#match, this.#hand, this.#parts, this.#draft];
    hand.toMove = hand.seated && match.turn !== null && match.turn !== this.#sentTurn;
    const offered = elementsOf(parts).flatMap((each) => each.pick || []);
    hand.nextPicks = picks.length && offered.length <= MOST_TARGETS ? offered : [];
    hand.lastPick = picks.at(-1) ?? null;
    const nodes = match.board ? drawParts(parts, hand) : [this.#view()];
    const lacksMoves = !match.board || (match.turn !== null && !offersMoves(match.board));
    if (hand.seated && lacksMoves) nodes.push(this.#form.draw(match.legal_moves, hand.toMove));
    const last = nodes.findLastIndex((node) => node.matches(`${BUTTONS}, ${PICTURES}`));
    const drafting = hand.toMove && picks.length + offered.length > 0 && this.#draftButtons();
    nodes.splice(last < 0 ? nodes.length : last + 1, 0, drafting, this.#refusal);
    this.#root.classList.toggle("to-move", hand.toMove);
    fill(this.#root, nodes, hand.toMove && hand.aim && this.#confirmation(hand.aim));
  }

  #view() {
    const { view } = this.#match;
    if (view === null) return empty("There is nothing to see here.");
    return h("div", { class: "view scrolls" }, outline(view));
  }

  #draftButtons() {
    const disabled = !this.#draft.picks.length && "true";
    const button = (text, onclick) =>
      h("button", { "data-key": text, "aria-disabled": disabled, onclick }, text);
    const startAgain = () => {
      this.#draft.clear();
      this.#hand.hold(null);
    };
    const buttons = [button("Undo", () => this.#draft.undo()), button("Start again", startAgain)];
    return h("div", { class: "row buttons drafting" }, buttons);
  }

  #confirmation({ element, words }) {
    const onclick = () => this.#play(element.move);
    return h("button", { class: "primary confirm", onclick }, `Play ${words}`);
  }

  /** Whether the move was taken. */
  async #play(move) {
    if (!this.#hand.toMove || this.#draft.isBehind) return false;
    const turn = (this.#sentTurn = this.#match.turn);
    this.#hand.hold(null);
    say(this.#refusal, "");
    try {
      await this.#send(turn, move);
      return true;
    } catch (error) {
      if (this.#sentTurn === turn) this.#sentTurn = null;
      this.#redraw();
      say(this.#refusal, inPlayersWords(error.message, Boolean(this.#match.board)));
      this.#refusal.scrollIntoView({ block: "nearest" });
      return false;
    }
  }

  /** So that the keyboard plays at once, unless the visitor is busy elsewhere. */
  #takeFocus() {
    const isIdle = [document.body, this.#root].includes(document.activeElement);
    if (!isIdle || !hasMouse.matches) return;
    const target = this.#root.querySelector("#typed") ?? this.#tabStop();
    (target ?? this.#root).focus({ preventScroll: true });
  }

  #tabStop() {
    const stops = [...this.#root.querySelectorAll('[tabindex="0"]')];
    return stops.find((each) => each.matches(".offered")) ?? stops[0];
  }

  /** Unless the visitor has left the board to read the moves. */
  #bringControlsIntoView() {
    if (this.#root.getBoundingClientRect().bottom < 0) return;
    const picture = this.#root.querySelector(".offered")?.closest(".grid-frame, .drawing");
    const last = [...this.#root.querySelectorAll(BUTTONS)].at(-1);
    for (const each of [last, picture]) each?.scrollIntoView({ block: "nearest" });
  }

  /** A letter presses its button, or picks up its piece. An arrow enters the grid. */
  #onKey(event) {
    const hand = this.#hand;
    if (event.key === "Escape" && (hand.held || hand.aim)) hand.hold(null);
    else if (event.key === "Escape" && hand.toMove) this.#draft.undo();
    const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented;
    if (isTaken || !hand.toMove || event.target.matches("input, textarea, select")) return;
    if (event.target === this.#root && event.key.startsWith("Arrow") && this.#tabStop()) {
      event.preventDefault();
      this.#tabStop().focus();
    }
    const isNamed = (each) => each.text?.toLowerCase() === event.key.toLowerCase();
    const named = elementsOf(this.#parts).filter(isNamed);
    const clicks = named.map((each) => hand.clickOn(each)).filter(Boolean);
    if (event.key.length !== 1 || clicks.length !== 1) return;
    event.preventDefault();
    clicks[0]();
    this.#root.querySelector(".cell.held")?.focus();
  }
}

function offersMoves(parts) {
  const offers = (each) => isOpen(each) || Object.keys(each.moves_to ?? {}).length > 0;
  return parts.some(({ type }) => type === "field") || elementsOf(parts).some(offers);
}

/** Where in the JSON a fault lies means nothing to a player, but a form's field has a name. */
function inPlayersWords(message, hasBoard) {
  return message.replace(/ - at `\$([^`]*)`/, (_, path) => {
    const field = path.match(/[a-z_]\w*/gi)?.slice(1).at(-1);
    return hasBoard || !field ? "" : `, in ${spaced(field)}`;
  });
}
