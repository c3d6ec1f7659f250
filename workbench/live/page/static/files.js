// The user's files, and the gallery of examples, sheets and chapters.

import { ask, byId, element, notify } from "./api.js";
import { draftsIn } from "./drafts.js";

const link = (name, ...children) => element("a", { href: `#edit/${encodeURIComponent(name)}` }, ...children);

function cards(examples, kind) {
  return examples.filter((one) => one.kind === kind).map((one) =>
    element("li", {}, link(`example:${one.name}`, element("strong", {}, one.title), element("span", {}, one.about))));
}

export async function show() {
  const { folder, own, examples, chapters } = await ask("files");
  byId("folder").textContent = folder;
  const unsaved = new Set(draftsIn(folder).map((draft) => draft.name));
  byId("own").replaceChildren(...[...new Set([...unsaved, ...own])].map((name) =>
    element("li", {}, link(name, name), unsaved.has(name) ? " (not saved yet)" : "")));
  byId("examples").replaceChildren(...cards(examples, "example"));
  byId("sheets").replaceChildren(...cards(examples, "sheet"));
  byId("chapters").replaceChildren(...chapters.map(([name, title]) => element("li", {}, link(`library:${name}.md`, title))));
  byId("new-file").hidden = false;
  byId("new-file").onsubmit = async (event) => {
    event.preventDefault();
    try {
      const { name } = await ask("create", { name: byId("new-name").value.trim(), text: "" });
      location.hash = `edit/${encodeURIComponent(name)}`;
    } catch (fault) {
      notify("screen", fault.message);
    }
  };
}
