// The screens, and the address that says which is shown: `#edit/NAME/LINE`, `#library` and so on.

import { ask, byId, isBundled, notify, withdraw } from "./api.js";
import { draftsIn } from "./drafts.js";

// Each is a module whose `show(section, parts)` is called whenever the address leads to it.
const SCREENS = { files: "files", edit: "editing", library: "library", shattering: "shattering", derivation: "derivation" };

async function navigate() {
  const [wanted, ...parts] = location.hash.slice(1).split("/");
  const name = Object.hasOwn(SCREENS, wanted) ? wanted : "files";
  for (const screen of Object.keys(SCREENS)) {
    byId(screen).hidden = screen !== name;
    document.querySelector(`nav a[href="#${screen}"]`).ariaCurrent = screen === name ? "page" : null;
  }
  withdraw("screen");
  const address = location.hash;
  try {
    const screen = await import(`./${SCREENS[name]}.js`);
    if (address === location.hash) await screen.show(byId(name), parts.map(decodeURIComponent));
  } catch (fault) {
    // An editor with no file behind it could save nothing.
    if (name === "edit" && !byId("name").textContent) {
      history.replaceState(null, "", "#files");
      await navigate();
    }
    notify("screen", fault.message);
  }
}

function resize(steps) {
  const size = Math.max(-2, Math.min(8, Number(localStorage.getItem("size")) + steps));
  localStorage.setItem("size", size);
  document.documentElement.style.setProperty("--zoom", 1.12 ** size);
}

byId("smaller").onclick = () => resize(-1);
byId("larger").onclick = () => resize(1);
resize(0);
if (!location.hash) {
  const { folder, first } = await ask("files");
  // Text that the last server did not live to save comes first.
  const name = draftsIn(folder).find((draft) => !first || draft.name === first || isBundled(draft.name))?.name ?? first;
  if (!location.hash) history.replaceState(null, "", name ? `#edit/${encodeURIComponent(name)}` : "#files");
}
addEventListener("hashchange", navigate);
navigate();
