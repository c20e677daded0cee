// What a ladder's page and a duel's both say of it.

import { count } from "../words.js";

export function contestTerms({ openings, book_size, aborted_by_owner, owner }) {
  return [
    openings > 0 && `from openings of ${count(openings, "move")}`,
    book_size > 0 && `from a book of ${count(book_size, "opening")}`,
    aborted_by_owner && `aborted by ${owner}, so its unfinished pairs do not count`,
  ].filter(Boolean);
}
