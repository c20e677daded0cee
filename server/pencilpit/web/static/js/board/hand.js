// What a click on the board does. Not every click makes a move: it may take a piece in the hand,
// add a pick to a move that is being built, or only aim at a target too small for a finger.

export const SMALLEST_SURE_TARGET = 40;

export const hasMouse = matchMedia("(hover: hover)");
export const isOpen = (element) => element.move !== undefined || Boolean(element.pick);

export class Hand {
  /** Whether the viewer has a seat in a running match, and whether it is to move. */
  seated = false;
  toMove = false;
  held = null;
  /** `{ element, words }`, after the first of two taps. */
  aim = null;
  /** The elements of a move that is slow to be answered. */
  pending = [];
  /** Picks that are worth pointing out, and the one made last. */
  nextPicks = [];
  lastPick = null;
  nameOf = (seat) => `seat ${seat}`;

  constructor({ play, pick, field, redraw } = {}) {
    Object.assign(this, { play, pick, field, redraw });
  }

  hold(cell) {
    [this.held, this.aim] = [cell, null];
    this.redraw();
  }

  holds(element) {
    const isPicked = this.lastPick !== null && element.pick === this.lastPick;
    return isPicked || [this.held, this.aim?.element, ...this.pending].includes(element);
  }

  movesFrom(cell) {
    return this.toMove && Object.keys(cell.moves_to ?? {}).length > 0;
  }

  canReach(cell) {
    return this.toMove && Object.hasOwn(this.held?.moves_to ?? {}, cell.name ?? "");
  }

  isTarget(element) {
    return this.canReach(element) || (this.toMove && this.nextPicks.includes(element.pick));
  }

  /** Where, from 1, what the cell types stands in the field; or 0. */
  orderTyped(cell) {
    return this.toMove && cell.types ? this.field.text.indexOf(cell.types) + 1 : 0;
  }

  /** What clicking a cell, a button or a part of a drawing would do; null if nothing. */
  clickOn(element) {
    if (!this.toMove) return null;
    if (this.canReach(element)) return () => this.play(this.held.moves_to[element.name]);
    if (this.movesFrom(element)) return () => this.hold(this.holds(element) ? null : element);
    if (element.move !== undefined) return () => this.play(element.move);
    if (element.pick) return () => this.pick(element.pick);
    // A key can be pressed twice, but a piece is chosen or it is not.
    const isChosen = element.seat !== undefined && this.orderTyped(element) > 0;
    if (isChosen) return () => this.field.untype(element.types);
    return element.types ? () => this.field.type(element.types) : null;
  }

  /** A click on a square or a shape. `words` say which, for the button that confirms it. */
  press(element, words, event) {
    const click = this.clickOn(element);
    if (!click) return (this.held || this.aim) && this.hold(null);
    const { width, height } = event.currentTarget.getBoundingClientRect();
    const isFinger = event.pointerType === "touch" || (event.detail > 0 && !hasMouse.matches);
    const playsAtOnce = element.move !== undefined && !this.held && !this.movesFrom(element);
    const isUnsure = isFinger && playsAtOnce && Math.min(width, height) < SMALLEST_SURE_TARGET;
    if (!isUnsure || this.aim?.element === element) return click();
    this.aim = { element, words };
    return this.redraw();
  }
}
