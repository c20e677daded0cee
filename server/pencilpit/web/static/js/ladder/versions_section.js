// The part of a ladder's page that follows one player from version to version.

import { list } from "../api.js";
import { byId, empty, h, refill } from "../dom.js";
import { growingList } from "../growing_list.js";
import { me } from "../identity.js";
import { complain } from "../page.js";
import { choose, chosen } from "../place.js";
import { writerFor } from "./scale.js";
import { versionsChart, versionsTable } from "./versions.js";

const NONE = "Once a bot has played a second version, its progress is drawn here.";

/** `show` takes the standings' rows and the ladder's count of ended matches. `onTurn` hears of another player. */
export function versionsSection(route, behind, onTurn) {
  const select = byId("whose").querySelector("select");
  let [rows, ended, read] = [[], 0, {}];

  const several = () => rows.filter((row) => row.career).map((row) => row.player);
  const whose = () => chosen("player") ?? several().find((name) => name === me()?.name) ?? several()[0];

  /** There may be a thousand, so they are read again only if something has happened. */
  async function versionsOf(player) {
    const signature = JSON.stringify([player, ended, rows.filter((row) => row.player === player)]);
    if (read.signature === signature) return read.items;
    const { items } = player ? await list(route("versions"), { player }, Infinity) : { items: [] };
    read = { signature, items };
    return items;
  }

  const showVersions = growingList(byId("history"), {
    name: "versions",
    step: 10,
    read: async (most) => {
      const items = await versionsOf(whose());
      return { items, most, more: items.length > most };
    },
    draw: (items, { most }) => {
      if (!items.length) return empty(NONE);
      return [versionsChart(items, behind), h("div", { class: "scrolls" }, versionsTable(items, most, behind))];
    },
  });

  function draw() {
    const player = whose();
    const names = [...new Set([...several(), player])].filter(Boolean).sort();
    refill(select, [names, player], () => names.map((name) => h("option", { selected: name === player }, name)));
    byId("whose").hidden = !player;
    return showVersions();
  }

  function turnTo(player) {
    choose("player", player);
    return onTurn().catch(complain);
  }

  /** For a row of the standings: the way here, and the newest version if the row is another. */
  function remark({ player, version, career }, role) {
    if (!career) return null;
    const { newest } = career;
    const onclick = async () => {
      await turnTo(player);
      byId("versions").scrollIntoView();
      select.focus({ preventScroll: true });
    };
    const rating = role ? newest.by_role.find((each) => each.role === role) : newest;
    return h(
      "small",
      { class: "remark" },
      h("button", { class: "plain", "data-key": `versions ${player}`, onclick }, `${career.versions} versions`),
      newest.version !== version && [
        ` · newest, ${newest.version}: `,
        rating.rated ? writerFor(newest)(rating.rating) : "unrated",
        newest.active && h("span", { class: "state live" }, "active"),
      ],
    );
  }

  function show(...latest) {
    [rows, ended] = latest;
    return draw();
  }

  select.addEventListener("change", () => turnTo(select.value));
  return { show, remark };
}
