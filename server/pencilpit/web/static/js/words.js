// Numbers, times and results, in words.

export const figure = (number) => number.toLocaleString("en");
export const minus = (number) => String(number).replace("-", "−");
export const rounded = (number) => minus(Math.round(number));
export const signed = (number) => `${number > 0 ? "+" : ""}${minus(number)}`;
export const count = (number, one, many = `${one}s`) =>
  `${figure(number)} ${number === 1 ? one : many}`;
export const and = (names) => new Intl.ListFormat("en-GB").format(names);
export const spaced = (name) => name.replaceAll("_", " ");
export const labelled = (name) => name.charAt(0).toUpperCase() + spaced(name.slice(1));

const UNITS = [
  [86_400_000, "day"],
  [3_600_000, "hour"],
  [60_000, "minute"],
  [1000, "second"],
];

export function duration(ms) {
  const [size, unit] = UNITS.find(([each]) => ms >= each && ms % each === 0) ?? [];
  return size ? count(ms / size, unit) : `${figure(ms)} ms`;
}

export function ago(time) {
  const ms = Date.now() - Date.parse(time);
  const [size, unit] = UNITS.slice(0, 3).find(([each]) => ms >= each) ?? [];
  return size ? `${count(Math.floor(ms / size), unit)} ago` : "just now";
}

export function clockTerms({ move_ms: move, bank_ms: bank }) {
  return `${duration(move)} a move${bank ? `, with ${duration(bank)} in the bank` : ""}`;
}

/** The options that are not the usual ones. */
export function optionTerms(options, usual) {
  const differs = ([name, value]) => JSON.stringify(value) !== JSON.stringify(usual[name]);
  const term = ([name, value]) => `${spaced(name)} ${valueWords(value)}`;
  return Object.entries(options).filter(differs).map(term).join(", ");
}

function valueWords(value) {
  if (typeof value === "boolean") return value ? "on" : "off";
  if (value !== null && typeof value !== "object") return String(value);
  const named = ([name, each]) => `${spaced(name)} ${valueWords(each)}`;
  const items = Array.isArray(value) ? value.map(valueWords) : Object.entries(value ?? {}).map(named);
  return items.join(" ") || "none";
}

export function winners({ result, teams }) {
  const payoffs = result?.payoffs ?? [];
  if (payoffs.length === 1 && result.forfeits.length) return [];
  const best = Math.max(...payoffs);
  const seats = payoffs.flatMap((payoff, seat) => (payoff === best ? [seat] : []));
  const sides = (among) => new Set(among.map((seat) => teams?.[seat] ?? seat)).size;
  return payoffs.length > 1 && sides(seats) === sides([...payoffs.keys()]) ? [] : seats;
}

export const roleName = (role) => labelled(role.replaceAll("-", " "));

/** What a seat is called in a match or a layout: its role, numbered only if others share it. */
export function seatName({ roles }, seat) {
  if (!roles) return `Seat ${seat}`;
  const role = roleName(roles[seat]);
  return roles.indexOf(roles[seat]) === roles.lastIndexOf(roles[seat]) ? role : `${role} ${seat}`;
}

/** A seat's player, told apart from any other seat of the same house bot. */
export function sitter(match, seat) {
  const name = match.players[seat];
  const isAlone = match.players.indexOf(name) === match.players.lastIndexOf(name);
  return isAlone ? name : `${name} (${seatName(match, seat).toLowerCase()})`;
}

/** What a seat that forfeited did. */
export function forfeited({ joined }, { reason, fault }) {
  if (fault) return "resigned after a bot’s fault";
  if (reason === "no_show") return joined.every(Boolean) ? "made no move in time" : "never came";
  return reason === "timeout" ? "ran out of time" : spaced(reason);
}

/** How a match ended. `you` is the reader's seat. */
export function outcome(match, you = null) {
  const { reason, payoffs, forfeits } = match.result;
  const name = (seat, index) => (seat !== you ? sitter(match, seat) : index ? "you" : "You");
  const names = (seats) => and(seats.map(name));
  const kinds = reason === "timeout" ? [reason, "no_show"] : [reason];
  const causes = forfeits.filter((each) => kinds.includes(each.reason));
  const lapsed = causes.map((each) => each.seat);
  if (!payoffs) {
    const absent = lapsed.length ? `${names(lapsed)} ${forfeited(match, { reason })}` : "Nobody came";
    const why = {
      aborted: "Aborted by its contest’s owner or the server’s operator",
      called_off: "Called off",
      game_error: "The game broke down",
      no_show: absent,
    };
    return `${why[reason] ?? "Aborted"}.`;
  }
  const won = winners(match);
  const fault = causes.every((each) => each.fault);
  const cause = lapsed.length ? ` ${names(lapsed)} ${forfeited(match, { reason, fault })}.` : "";
  if (payoffs.length === 1) {
    return won.length ? `Finished with a score of ${minus(payoffs[0])}.` : `${names([0])} lost.${cause}`;
  }
  return `${won.length ? `${names(won)} won` : "A draw"}.${cause}`;
}
