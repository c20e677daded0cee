// A match's board, which a seated player can play on.

import { empty, fill, h, say } from "../dom.js";
import { moveWords } from "../match/move_words.js";
import { withoutPlace } from "../problem_words.js";
import { sitter } from "../words.js";
import { MoveForm, outline } from "./bare.js";
import { Draft } from "./draft.js";
import { Field } from "./field.js";
import { Hand, SMALLEST_SURE_TARGET, hasMouse, isOpen } from "./hand.js";
import { drawParts, elementsOf } from "./parts.js";
import { withSliding } from "./sliding.js";
import { Zoom } from "./zoom.js";

const BUTTONS = ".field, .buttons, .move-form";
const PICTURES = ".grid-frame, .grids, .drawing";
const MOST_TARGETS = 12;
const PROMPT_MS = 400;
/** A board within this share of the window's height is shown whole, scores and all. */
const ROOMY = 0.8;

export class Board {
  #root;
  #moveSchema;
  #send;
  #hand;
  #form;
  #draft;
  #match = null;
  #shown = "";
  #sentTurn = null;
  #pending = h("p", { class: "pending", role: "status" });
  #zoom = new Zoom(() => this.#redraw());
  #refusal = h("p", { id: "refusal", class: "problem", role: "alert" });

  /** `send(turn, move)` makes a move, or throws the reason why not. `preview` is a Draft's. */
  constructor(root, moveSchema, { send, preview }) {
    [this.#root, this.#moveSchema, this.#send] = [root, moveSchema, send];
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
    const confirmation = hand.toMove && hand.aim && this.#confirmation(hand.aim);
    fill(this.#root, this.#zoom.wrap(nodes, hand.seated), confirmation, this.#pending);
    this.#zoom.settle(this.#root);
    if (confirmation) keepClear(confirmation, this.#root.querySelector(".held"));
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
    const slow = setTimeout(() => this.#showPending(move), PROMPT_MS);
    try {
      await this.#send(turn, move);
      return true;
    } catch (error) {
      if (this.#sentTurn === turn) this.#sentTurn = null;
      this.#redraw();
      say(this.#refusal, this.#match.board ? withoutPlace(error) : error.message);
      this.#refusal.scrollIntoView({ block: "nearest" });
      return false;
    } finally {
      clearTimeout(slow);
      this.#showPending();
    }
  }

  /** Marks a move that the server has yet to answer; with none, takes the mark away. */
  #showPending(move) {
    if (move === undefined && !this.#pending.textContent) return;
    const hand = this.#hand;
    hand.pending = move === undefined ? [] : elementsMaking(move, elementsOf(this.#parts));
    const isUnmarked = move !== undefined && !hand.pending.length;
    const words = isUnmarked && [": ", moveWords(move, this.#moveSchema)];
    fill(this.#pending, move !== undefined && ["Sending your move", words, "…"]);
    if (this.#shown) this.#redraw();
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
    const whole = this.#root.offsetHeight < ROOMY * innerHeight ? this.#root : null;
    for (const each of [whole, last, picture]) each?.scrollIntoView({ block: "nearest" });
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

/** A tap that corrects the aim by a square must not land on the button that plays it. */
function keepClear(button, aimed) {
  const gap = button.getBoundingClientRect().top - aimed?.getBoundingClientRect().bottom;
  button.classList.toggle("above", gap < SMALLEST_SURE_TARGET);
}

function offersMoves(parts) {
  const offers = (each) => isOpen(each) || Object.keys(each.moves_to ?? {}).length > 0;
  return parts.some(({ type }) => type === "field") || elementsOf(parts).some(offers);
}

/** The element that makes a move, or the piece and the square that do. */
function elementsMaking(move, elements) {
  const isIt = (each) => JSON.stringify(each) === JSON.stringify(move);
  for (const element of elements) {
    if (isIt(element.move)) return [element];
    const [to] = Object.entries(element.moves_to ?? {}).find(([, each]) => isIt(each)) ?? [];
    if (to) return [element, ...elements.filter((each) => each.name === to)];
  }
  return [];
}
