// The form that starts a match.

import { create, get } from "../api.js";
import { byId, fill, h, say } from "../dom.js";
import { gamePage, gameRoute } from "../links.js";
import { attempt, complain, given } from "../page.js";
import { control } from "../schema_form.js";
import { asPlayer } from "../sign_in.js";
import { duration, seatName } from "../words.js";

const [MINUTE, HOUR] = [60_000, 3_600_000];
const FRIEND = "";

const select = (choices) =>
  h("select", null, choices.map(([value, text = value]) => h("option", { value }, text)));
const label = (text, input, hint) => h("label", null, text, input, hint && h("small", null, hint));

function offer(game) {
  const size = select(game.seats.map((count) => [count]));
  const seat = select([]);
  const times = [MINUTE / 2, 10 * MINUTE, HOUR, 24 * HOUR].map((ms) => [ms, duration(ms)]);
  const clock = select([["", "Unhurried"], ...times]);
  const options = control(game.schemas.options, "Options", game.schemas.options);
  const sizeLabel = game.seats.length > 1 && label("Players", size);
  const opponents = [];
  const reseated = h("small", { role: "status" });
  let wantedSeat = "0";
  const seated = () => opponents.slice(0, size.value - 1);

  function draw() {
    while (opponents.length < size.value - 1) opponents.push(opponent(game, opponents.length));
    const layout = game.layouts.find((each) => each.seats === Number(size.value)) ?? {};
    const place = (n) => seatName(layout, n);
    const seats = Array.from({ length: size.value }, (_, n) => h("option", { value: n }, place(n)));
    fill(seat, seats, h("option", { value: "any" }, "At random"));
    const isGone = Number(wantedSeat) >= Number(size.value);
    seat.value = isGone ? "0" : wantedSeat;
    const labels = othersLabels(seated().length, layout, seat.value);
    fill(byId("table"), sizeLabel, seated().map((each, index) => label(labels[index], each)), reseated);
    const instead = `so you now have ${place(0)}`;
    say(reseated, isGone ? `${size.value} players leave out the seat that you chose, ${instead}.` : "");
    byId("invite").hidden = !game.bots.length || size.value < 2;
  }

  async function start({ submitter }) {
    const others = seated().map((each) => each.value || null);
    if (submitter?.id === "invite" && !others.includes(null)) others[0] = null;
    const place = seat.value === "any" ? Math.floor(Math.random() * size.value) : seat.value;
    // An invitation lasts as long as a move may, and a friend may be slow to see it.
    const move_ms = Number(clock.value) || (others.includes(null) ? HOUR : 10 * MINUTE);
    const terms = { options: options.read(), clock: { move_ms } };
    await asPlayer(async ({ name }) => {
      const players = others.toSpliced(place, 0, name);
      const { id } = await create(gameRoute(game.name, "matches"), { players, ...terms });
      location.assign(gamePage(game.name, "matches", id));
    });
  }

  const unhurried = "Unhurried is 10 minutes against bots, and an hour with a friend.";
  const terms = [label("Your seat", seat), label("Time for each move", clock, unhurried)];
  fill(byId("terms"), terms, options.element);
  size.addEventListener("change", draw);
  seat.addEventListener("change", () => {
    wantedSeat = seat.value;
    draw();
  });
  draw();
  const form = byId("new-match");
  form.addEventListener("submit", attempt(form.querySelector(".problem"), start));
  form.addEventListener("invalid", () => (form.querySelector("details").open = true), true);
  byId("play").disabled = byId("invite").disabled = false;
}

/** What the other seats are to the visitor's, in order: "Opponent 1", "Teammate", "Opponent 2". */
function othersLabels(count, { teams }, own) {
  const kinds = Array.from({ length: count }, (_, index) => {
    if (!teams) return "Opponent";
    if (own === "any") return "Other player";
    return teams[index < own ? index : index + 1] === teams[own] ? "Teammate" : "Opponent";
  });
  const among = (some, kind) => some.filter((each) => each === kind).length;
  return kinds.map((kind, index) => {
    return among(kinds, kind) > 1 ? `${kind} ${among(kinds.slice(0, index), kind) + 1}` : kind;
  });
}

/** The house bots in turn, starting with the second weakest. */
function opponent({ bots }, index) {
  const choice = select([...bots.map((bot) => [bot]), [FRIEND, "A friend, by link"]]);
  choice.value = bots.length ? bots[(index + 1) % bots.length] : FRIEND;
  return choice;
}

get(gameRoute(given.game)).then(offer).catch(complain);
