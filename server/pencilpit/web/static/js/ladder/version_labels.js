// Versions' names, cut to fit under a chart and still be told apart.

/** One for each name, of at most `room` characters; or null if no cut keeps them distinct. */
export function versionLabels(names, room) {
  if (names.every((name) => name.length <= room)) return names;
  // A number is kept whole: of v1.51 and v1.59, "…51" says more than "…1".
  const skipped = sharedStart(names).replace(/\d{1,3}$/, "").length;
  const rests = names.map((name) => name.slice(skipped));
  const from = (rest) => (skipped ? `…${rest}` : rest);
  const ending = sharedEnding(rests);
  const stems = names.map((name) => `${name.slice(0, name.length - ending.length)}…`);
  if (ending && stems.every((stem) => stem.length <= room)) return stems;
  const middles = ending ? rests.map((rest) => `${rest.slice(0, -ending.length)}…`) : rests;
  const starts = middles.map(from).map((each) => (each.length > room ? `${each.slice(0, room - 1)}…` : each));
  const ends = names.map((name) => (name.length > room ? `…${name.slice(1 - room)}` : name));
  return [starts, ends].find((labels) => new Set(labels).size === names.length) ?? null;
}

/** Only whole words, such as "-nightly". */
function sharedEnding(names) {
  const backwards = (text) => [...text].reverse().join("");
  return backwards(sharedStart(names.map(backwards))).replace(/^[a-z\d]*/i, "");
}

function sharedStart([first, ...others]) {
  const differs = [...first].findIndex((letter, at) => others.some((name) => name[at] !== letter));
  return differs < 0 ? first : first.slice(0, differs);
}
