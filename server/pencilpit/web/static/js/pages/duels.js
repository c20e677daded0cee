import { list } from "../api.js";
import { byId, empty } from "../dom.js";
import { growingList } from "../growing_list.js";
import { duelSummary, noDuels } from "../ladder/duels.js";
import { address, gameData } from "../links.js";
import { tidyName } from "../names.js";
import { given, keepFresh } from "../page.js";
import { chosen, scrollBack } from "../place.js";

const filters = { player: chosen("player"), status: chosen("status") };
const none = () => (filters.player || filters.status ? empty("No duel fits these filters.") : noDuels());

const show = growingList(byId("duels"), {
  name: "rows",
  step: 20,
  read: (most) => list(gameData(given.game, "duels"), filters, most),
  draw: (items) => (items.length ? items.map((each) => duelSummary(each)) : none()),
});

const { player, status } = byId("filters").elements;
[player.value, status.value] = [filters.player ?? "", filters.status ?? ""];
byId("filters").addEventListener("submit", (event) => {
  event.preventDefault();
  location.assign(address(location.pathname, { player: tidyName(player.value), status: status.value }));
});
keepFresh(() => show().then(scrollBack), 10);
