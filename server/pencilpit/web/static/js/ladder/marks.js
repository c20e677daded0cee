// What a row of the standings or of a table says of its entry, beside the name.

import { h } from "../dom.js";

export const marks = ({ roster_name: name, player, disqualified, disabled }) => [
  name && name !== player && h("small", { class: "name" }, ` ${name}`),
  disqualified && [" ", h("span", { class: "mark" }, "disqualified")],
  disabled && [" ", h("span", { class: "mark" }, "disabled")],
];
