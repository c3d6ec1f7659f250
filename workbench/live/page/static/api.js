// Requests to the server, and small helpers for building the page. Text only ever goes in as text.

const BASE = new URL("../api/", import.meta.url);

export class Unreachable extends Error {}

async function post(name, data, signal) {
  let response;
  try {
    response = await fetch(new URL(name, BASE), { method: "POST", body: JSON.stringify(data), signal });
  } catch (fault) {
    throw fault.name === "AbortError" ? fault : new Unreachable("The server cannot be reached.");
  }
  if (response.status === 403) throw new Unreachable("The server has a new address.");
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export async function ask(name, data = {}, signal = undefined) {
  return (await post(name, data, signal)).json();
}

// For an answer that comes as lines of JSON.
export async function* listen(name, data, signal) {
  const reader = (await post(name, data, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Each call puts the work off anew. `now` does it at once.
export function delayed(milliseconds, work) {
  let timer;
  const later = () => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds);
  };
  later.now = () => {
    clearTimeout(timer);
    return work();
  };
  return later;
}

// The bar below the heading. `choices` maps each button's label to what it does.
export function notify(topic, text, choices = { "Close": () => {} }) {
  const buttons = Object.entries(choices).map(([label, act]) =>
    element("button", { onclick: () => { withdraw(topic); act(); } }, label));
  byId("notice").replaceChildren(element("span", {}, text), ...buttons);
  byId("notice").dataset.topic = topic;
  byId("notice").hidden = false;
}

export function withdraw(topic) {
  if (byId("notice").dataset.topic === topic) {
    byId("notice").hidden = true;
    delete byId("notice").dataset.topic;
  }
}
