// A move that is typed. One element lasts the whole match, so that a phone's keyboard stays up.

import { h, refill } from "../dom.js";

export class Field {
  #part = null;
  #toMove = false;
  #onType;
  #label = h("label", { for: "typed" });
  #suggestions = h("datalist", { id: "suggestions" });
  #button = h("button", { class: "primary" });
  #input = h("input", {
    id: "typed",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    enterkeyhint: "send",
    "aria-describedby": "refusal",
    oninput: (event) => event.isComposing || this.#write(this.text),
    oncompositionend: () => this.#write(this.text),
  });

  constructor({ play, refuse, onType }) {
    this.#onType = onType;
    const rubOut = () => this.#write([...this.text].slice(0, -1).join(""));
    const rubber = h("button", { type: "button", "aria-label": "Rub out", onclick: rubOut }, "←");
    const onsubmit = async (event) => {
      event.preventDefault();
      const typed = this.text.trim();
      if (!this.#toMove || !typed) return;
      const needed = charactersNeeded(this.#part.move);
      if ([...typed].length < needed) return refuse(`That takes ${needed} characters.`);
      const { move: template, numeric } = this.#part;
      if (numeric && Number.isNaN(number(typed))) return refuse("That takes a number.");
      const move = fillIn(template, typed, numeric ? number : String);
      this.#write("");
      if (!(await play(move)) && !this.text) this.#write(typed);
    };
    const row = h("div", { class: "row" }, this.#input, rubber, this.#button);
    this.element = h("form", { class: "field", onsubmit }, this.#label, row, this.#suggestions);
  }

  get text() {
    return this.#input.value;
  }

  draw(part, toMove) {
    [this.#part, this.#toMove] = [part, toMove];
    this.#label.textContent = part.label;
    this.#button.textContent = part.button ?? "Play";
    this.#button.ariaDisabled = String(!toMove);
    this.#input.placeholder = part.example ?? "";
    const isDigits = /^\d+$/.test(part.example ?? (part.numeric ? "0" : ""));
    this.#input.inputMode = isDigits ? "numeric" : "text";
    const { suggestions = [] } = part;
    refill(this.#suggestions, suggestions, () => suggestions.map((value) => h("option", { value })));
    if (suggestions.length) this.#input.setAttribute("list", "suggestions");
    else this.#input.removeAttribute("list");
    this.#input.classList.toggle("code", part.length > 0 && part.length <= 9);
    return this.element;
  }

  type(text) {
    this.#write(this.text + text);
  }

  untype(text) {
    this.#write(this.text.replace(text, ""));
  }

  /** A short code is kept to the form of the example: its case, and no spaces or commas. */
  #write(text) {
    const { length, numeric, example = "" } = this.#part ?? {};
    if (length && !numeric && /^[A-Za-z\d]+$/.test(example) && example.length === length) {
      text = text.normalize("NFKC").replace(/[\s,]/g, "");
      if (/^[A-Z]+$/.test(example)) text = text.toUpperCase();
    }
    if (length) text = [...text].slice(0, length).join("");
    if (text !== this.text) this.#input.value = text;
    this.#onType();
  }
}

function charactersNeeded(template) {
  const places = JSON.stringify(template).matchAll(/"\$(\d)"/g);
  return Math.max(0, ...Array.from(places, ([, place]) => Number(place)));
}

function number(text) {
  const plain = text.normalize("NFKC").replace("−", "-");
  return /^[-+]?\d+(\.\d+)?$/.test(plain) ? Number(plain) : NaN;
}

function fillIn(template, typed, read) {
  const fill = (each) => fillIn(each, typed, read);
  if (Array.isArray(template)) return template.map(fill);
  if (template && typeof template === "object") {
    return Object.fromEntries(Object.entries(template).map(([key, each]) => [key, fill(each)]));
  }
  if (typeof template !== "string" || !/^\$\d$/.test(template)) return template;
  return read(template === "$0" ? typed : [...typed][template[1] - 1]);
}
