import { list } from "../api.js";
import { byId, empty } from "../dom.js";
import { growingList } from "../growing_list.js";
import { ladderList } from "../ladder/directory.js";
import { gameData } from "../links.js";
import { complain, given } from "../page.js";
import { scrollBack } from "../place.js";

const show = growingList(byId("ladders"), {
  name: "rows",
  step: 30,
  read: (most) => list(gameData(given.game, "ladders"), {}, most),
  draw: (items) => (items.length ? ladderList(items) : empty("Nobody has opened a ladder yet.")),
});
show().then(scrollBack, complain);
