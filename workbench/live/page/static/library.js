// Searching the bundled theorems.

import { ask, byId, delayed } from "./api.js";

const search = delayed(200, async () => {
  const query = byId("query").value;
  byId("found").textContent = "Searching …";
  try {
    const { total, html } = await ask("search", { query });
    if (query !== byId("query").value) return;
    byId("theorems").innerHTML = html;
    const shown = byId("theorems").children.length;
    const count = total === 1 ? "1 theorem" : `${total || "No"} theorems`;
    byId("found").textContent = shown < total ? `${count}; these are the first ${shown}.` : `${count}.`;
  } catch (fault) {
    byId("found").textContent = fault.message;
  }
});

export function show(section) {
  byId("query").oninput = search;
  section.querySelector("form").onsubmit = (event) => event.preventDefault();
  byId("query").focus();
  if (!byId("found").textContent) search.now();
}
