// What a ladder's page and a duel's both say of it.

import { and, clockTerms, count, optionTerms } from "../words.js";

const FORMATS = { "round-robin": "a round robin", gauntlet: "a gauntlet", swiss: "a Swiss", knockout: "a knockout" };
const MOST_NAMED = 8;
const TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "long" });

const at = (instant) => TIME.format(new Date(instant)).replace(/(:\d\d):00/, "$1");

/** A duel has none of these. Times are in the reader's own zone. */
export function ladderTerms({ format, groups, hidden, status, begun, starts_at, closes_at }) {
  return [
    format && (FORMATS[format] ?? format),
    groups > 1 && `each pairing ${groups} times over`,
    hidden && "hidden from all but its members",
    starts_at && !begun && status === "open" && `starts ${at(starts_at)}`,
    closes_at && status === "open" && `closes ${at(closes_at)}`,
  ];
}

function some(names) {
  const others = names.length - MOST_NAMED;
  return and(others > 1 ? [...names.slice(0, MOST_NAMED), `${others} others`] : names);
}

export const takesEntries = ({ status, format, begun }) => status === "open" && !(format && begun);

/** Whose it is, and who may enter. */
export function admissionTerms(ladder) {
  const { owner, players, needs_code } = ladder;
  const allowed = [players && some(players), needs_code && "those who have a code"].filter(Boolean);
  const whose = owner ? `Opened by ${owner}. ` : "";
  if (!takesEntries(ladder)) return `${whose}It takes no more entries.`;
  return allowed.length ? `${whose}Private: only ${allowed.join(", and ")} may enter.` : whose && `${whose}Anyone may enter.`;
}

/** What it lacks. `absent` are those whom it names and who are not there to play. */
export function waitingWords({ waiting_for: wanted }, absent) {
  const unsaid = absent.some((name) => !wanted?.split(/,? /).includes(name));
  return [wanted && `Waiting for ${wanted}.`, unsaid && `Not here: ${some(absent)}.`].filter(Boolean).join(" ");
}

export function contestTerms({ openings, book_size, aborted_by_owner, owner, seats, filler, options, clock }, usual) {
  return [
    clockTerms(clock),
    optionTerms(options, usual),
    seats !== 2 && count(seats, "seat"),
    filler && `${filler} in the other seats`,
    openings > 0 && `from openings of ${count(openings, "move")}`,
    book_size > 0 && `from a book of ${count(book_size, "opening")}`,
    aborted_by_owner && `aborted by ${owner}, so its unfinished ${seats === 2 ? "pairs" : "groups"} do not count`,
  ].filter(Boolean);
}
