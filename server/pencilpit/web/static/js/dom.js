// Builds elements. A string always becomes a text node, never markup.

export const byId = (id) => document.getElementById(id);

/** Attributes named `on…` are listeners, and those named `--…` are CSS variables. */
export function h(tag, attributes, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (isAbsent(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (Array.isArray(value)) element.setAttribute(name, value.filter(Boolean).join(" "));
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const isAbsent = (value) => value === null || value === undefined || value === false;
const present = (children) => children.flat(Infinity).filter((child) => !isAbsent(child));

/**
 * Replaces an element's children without disturbing the reader. A child that is there already is
 * not moved, and focus and scrolling pass to the new element with the same `data-key` or `href`.
 */
export function fill(parent, ...children) {
  const nodes = present(children).map((each) => (each instanceof Node ? each : new Text(each)));
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const scrolled = [...parent.querySelectorAll(".scrolls")].map((each) => each.scrollLeft);
  const leaving = [...parent.childNodes].filter((old) => !nodes.includes(old));
  // Losing the focus lays the page out. Were it half empty by then, it would scroll to the top.
  leaving.find((old) => old.contains(focused))?.remove();
  for (const old of leaving) old.remove();
  nodes.forEach((node, index) => {
    const there = parent.childNodes[index] ?? null;
    if (there !== node) parent.insertBefore(node, there);
  });
  parent.querySelectorAll(".scrolls").forEach((each, index) => {
    if (scrolled[index]) each.scrollLeft = scrolled[index];
  });
  if (focused && !focused.isConnected) {
    const twins = [...parent.querySelectorAll("[data-key], [href]")];
    const twin = twins.find((each) => keyOf(each) === keyOf(focused));
    (twin ?? parent).focus({ preventScroll: true });
  }
}

const keyOf = (element) => element.dataset.key ?? element.getAttribute("href");

const shown = new WeakMap();

/** Fills an element from some data, unless it shows that data already. */
export function refill(parent, data, draw) {
  const signature = JSON.stringify(data);
  if (shown.get(parent) !== signature) fill(parent, draw(data));
  shown.set(parent, signature);
}

/** Sets a live region's text only if it differs, so that screen readers do not repeat it. */
export function say(region, text) {
  if (region.textContent !== text) region.textContent = text;
}

export const empty = (...children) => h("p", { class: "empty" }, children);
export const unseen = (text) => h("span", { class: "unseen" }, text);
