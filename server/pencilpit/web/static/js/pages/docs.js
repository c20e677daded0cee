// The reference page.

import { byId } from "../dom.js";
import { offerTrial } from "../trial.js";

for (const root of document.querySelectorAll(".trial")) {
  root.closest("details").addEventListener("toggle", () => offerTrial(root), { once: true });
}

function openTarget() {
  byId(location.hash.slice(1))?.setAttribute("open", "");
}
addEventListener("hashchange", openTarget);
openTarget();
