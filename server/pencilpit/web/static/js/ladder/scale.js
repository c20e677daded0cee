// Ratings on an axis, and in figures.

import { h } from "../dom.js";
import { minus, rounded } from "../words.js";

const STEPS = [1, 2, 2.5, 5, 10];
const MOST_TICKS = 5;
const PAYOFF = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
});

/** In a game for one, a row's rating is its mean payoff, and it has had no other seat. */
export const isMeanPayoff = ({ rating, mean_payoff: mean, by_seat: seats }) =>
  seats?.length === 1 && Math.abs(rating - mean) <= 1e-9 * Math.abs(rating);

export const measureOf = (row) => (isMeanPayoff(row) ? "Mean payoff" : "Rating");

/** How to write the figures of this row: whole Elo points, or a payoff of any size. */
export const writerFor = (row) =>
  isMeanPayoff(row) ? (number) => minus(PAYOFF.format(number)) : rounded;

export function ratingOf(row) {
  const write = writerFor(row);
  return [h("b", null, write(row.rating)), h("small", null, ` ±${write((row.high - row.low) / 2)}`)];
}

/** How far a row's rating is from an earlier one's. */
export function changeOf(row, before) {
  const change = row.rating - before.rating;
  const size = writerFor(row)(Math.abs(change));
  const text = size === "0" ? size : `${change < 0 ? "−" : "+"}${size}`;
  if (row.low <= before.high && before.low <= row.high) {
    return h("span", { class: "change faint", title: "Their intervals overlap, so this may be chance" }, `≈ ${text}`);
  }
  return h("b", { class: ["change", change < 0 ? "down" : "up"] }, text);
}

/** An axis that holds these rated rows' intervals. `at` gives a place on it, from 0 to 1. */
export function scaleOf(rows) {
  const ends = rows.flatMap((row) => [row.low, row.high]);
  const margin = (Math.max(...ends) - Math.min(...ends)) * 0.04 || 1;
  const [least, most] = [Math.min(...ends) - margin, Math.max(...ends) + margin];
  const unit = 10 ** Math.floor(Math.log10((most - least) / MOST_TICKS));
  const step = unit * STEPS.find((each) => (most - least) / (each * unit) <= MOST_TICKS);
  const first = Math.ceil(least / step);
  const length = Math.min(Math.floor(most / step) - first + 1, MOST_TICKS + 1);
  const ticks = Array.from({ length }, (_, index) => (first + index) * step);
  return { ticks, at: (rating) => Math.max(0, Math.min((rating - least) / (most - least), 1)) };
}
