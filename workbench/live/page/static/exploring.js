// What the screens Shattering and Derivation share.

import { element, listen } from "./api.js";

const PATIENCE = 250; // in milliseconds, from when a request was sent

// Gives a function that asks anew. One request is in flight, and only the latest is heard.
// An outdated one may end by itself if it is quick, which costs the server less than breaking it off.
export function latest(name, hear) {
  let wanted = null, flight = null, sent = 0;

  async function send() {
    const request = wanted;
    flight = new AbortController();
    sent = performance.now();
    try {
      let isDone = false;
      for await (const news of listen(name, request, flight.signal)) {
        isDone = news.done;
        if (request === wanted) hear(news);
      }
      if (!isDone) throw new Error("The server stopped before it had answered.");
    } catch (fault) {
      if (request === wanted) hear({ error: fault.message, done: true });
    }
    flight = null;
    if (wanted && wanted !== request) send();
  }

  // With null, nothing is wanted any more.
  return (request) => {
    wanted = request;
    const outdated = flight;
    if (outdated) setTimeout(() => outdated.abort(), sent + PATIENCE - performance.now());
    else if (request) send();
  };
}

// The state of a screen, as the last visit left it.
export function kept(key, initial) {
  try {
    return { ...initial, ...JSON.parse(localStorage.getItem(key)) };
  } catch {
    return initial;
  }
}

export const keep = (key, state) => localStorage.setItem(key, JSON.stringify(state));

export function marked(made, kind) {
  made.dataset.kind = kind;
  return made;
}

export const badge = (kind, words) => marked(element("span", { className: "badge" }, words), kind);

// A message may start with a name or a formula, so only plain words get a capital.
export const sentence = (text) => text.replace(/^(?:a|[a-z]{2,})(?= [a-z]{2,} )/, (word) => word[0].toUpperCase() + word.slice(1))
  .replace(/`([^`]*)`/g, "“$1”").replace(/(?<![.?])$/, ".");
