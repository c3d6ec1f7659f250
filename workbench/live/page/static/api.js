// Requests to the server, and small helpers for building the page. Text only ever goes in as text.

const BASE = new URL("../api/", import.meta.url);

export class Unreachable extends Error {
  constructor(message, advice) {
    super(message);
    this.advice = advice;
  }
}

export const isBundled = (name) => /^(?:example|library):/.test(name);

async function post(name, data, signal) {
  let response;
  try {
    response = await fetch(new URL(name, BASE), { method: "POST", body: JSON.stringify(data), signal });
  } catch (fault) {
    if (fault.name === "AbortError") throw fault;
    throw new Unreachable("The server cannot be reached.", "Run workbench edit again, and open the address that it prints.");
  }
  if (response.status === 403) throw new Unreachable("The server has a new address.", "Open the one that workbench edit printed last.");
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

const noticeOn = (topic) => [...byId("notice").children].find((row) => row.dataset.topic === topic);

// A bar below the heading, one for each topic. `choices` maps each button's label to what it does.
export function notify(topic, text, choices = { "Close": () => {} }) {
  if (noticeOn(topic)?.firstChild.textContent === text) return;
  withdraw(topic);
  const buttons = Object.entries(choices).map(([label, act]) =>
    element("button", { onclick: () => { withdraw(topic); act(); document.querySelector(".cm-content")?.focus(); } }, label));
  const row = element("p", {}, element("span", {}, text), ...buttons);
  row.dataset.topic = topic;
  byId("notice").append(row);
}

export function withdraw(topic) {
  noticeOn(topic)?.remove();
}
