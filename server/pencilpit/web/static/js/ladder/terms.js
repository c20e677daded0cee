// What a ladder's page and a duel's both say of it.

import { count } from "../words.js";

export function contestTerms({ openings, book_size, aborted_by_owner, owner, seats, filler }) {
  return [
    seats !== 2 && count(seats, "seat"),
    filler && `${filler} in the other seats`,
    openings > 0 && `from openings of ${count(openings, "move")}`,
    book_size > 0 && `from a book of ${count(book_size, "opening")}`,
    aborted_by_owner && `aborted by ${owner}, so its unfinished ${seats === 2 ? "pairs" : "groups"} do not count`,
  ].filter(Boolean);
}
