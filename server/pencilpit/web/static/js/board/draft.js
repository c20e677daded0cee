// A move that is being built by clicks. The game draws its preview, so each pick asks the server.

export class Draft {
  /** The picks that `board` previews. It is null while there are none. */
  picks = [];
  board = null;
  #wanted = [];
  #preview;
  #onChange;
  #refuse;

  /** `preview(picks)` fetches the board for some picks. */
  constructor({ preview, onChange, refuse }) {
    [this.#preview, this.#onChange, this.#refuse] = [preview, onChange, refuse];
  }

  /** Whether the board on show is older than the last click. */
  get isBehind() {
    return this.#wanted !== this.picks;
  }

  add(pick) {
    return this.#ask([...this.#wanted, pick]);
  }

  undo() {
    return this.#ask(this.#wanted.slice(0, -1));
  }

  /** For when the view has changed under it. */
  refresh() {
    if (this.#wanted.length) this.#ask([...this.#wanted], []);
  }

  clear() {
    this.#wanted = this.picks = [];
    this.board = null;
  }

  async #ask(picks, fallback = this.picks) {
    this.#wanted = picks;
    try {
      const board = picks.length ? await this.#preview(picks) : null;
      if (this.#wanted !== picks) return;
      [this.picks, this.board] = [picks, board];
    } catch (error) {
      if (this.#wanted !== picks) return;
      if (fallback.length) this.#wanted = this.picks;
      else this.clear();
      // A click that outran its board is simply dropped.
      if (error.code !== "not_found") this.#refuse(error.message);
    }
    this.#onChange();
  }
}
