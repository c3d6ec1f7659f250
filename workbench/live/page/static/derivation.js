// A bound, its checked steps, and its solution as the parameters move.

import { ask, byId, element } from "./api.js";
import { badge, keep, kept, latest, marked, sentence } from "./exploring.js";

const FIELDS = { target: "bound", assume: "assume", unknown: "unknown" };
const state = kept("derivation", { target: "realizable", assume: "", unknown: "", values: {} });
// `derived` is the bound whose steps are shown, with the server's answer.
let derived = null, along = null, turn = 0;

// The messages name the options of the command, which are fields here.
const plain = (message) => sentence(message.replace("with --for ", "in “Solve for” ").replace(/^--for /, "Solve for ").replace(/^--at:? /, "")
  .replace(/: add `given H`.*/, ", which only the named bounds have here; type an inequality in numbers"));
const finding = (kind, words, text) =>
  marked(element("div", { className: "finding" }, element("p", {}, badge(kind, words), " ", text)), kind);

function offer(latex) {
  byId("latex").textContent = latex ?? "";
  byId("copy-latex").disabled = byId("source").hidden = !latex;
  byId("copied").textContent = "";
}

const request = latest("size", ({ html, latex, error }) => {
  byId("size").ariaBusy = false;
  if (error) return byId("size").replaceChildren(finding("unread", "no value", plain(error)));
  byId("size").innerHTML = html;
  offer(latex);
});

function evaluate() {
  keep("derivation", state);
  byId("size").ariaBusy = true;
  offer(derived.latex);
  const values = Object.fromEntries(derived.parameters.map(({ name, value }) => [name, value]));
  const ends = along?.stops.length ? [along.stops[0], along.stops.at(-1)].map(Number) : [];
  request({ ...derived.bound, values, along: along?.name, ends });
}

function control(parameter) {
  const { name, sign, stops } = parameter;
  const slider = element("input", { type: "range", min: 0, max: Math.max(0, stops.length - 1), disabled: stops.length < 2, ariaLabel: `Slider for ${name}` });
  const field = element("input", { className: "formula", value: parameter.value, ariaLabel: `Value of ${name}`, autocomplete: "off" });
  function follow() {
    const value = field.value.split("/").map(Number).reduce((a, b) => a / b);
    const distances = stops.map((stop) => Math.abs(stop - value));
    if (Number.isFinite(value)) slider.value = distances.indexOf(Math.min(...distances));
    slider.ariaValueText = field.value;
  }
  function moved() {
    state.values[name] = parameter.value = field.value;
    along = parameter;
    follow();
    evaluate();
  }
  field.oninput = moved;
  slider.oninput = () => {
    field.value = stops[slider.value];
    moved();
  };
  follow();
  return [element("var", {}, sign), slider, field];
}

function clear(message) {
  turn += 1;
  derived = null;
  request(null);
  offer(null);
  byId("parameters").replaceChildren();
  byId("size").replaceChildren();
  byId("size").ariaBusy = false;
  byId("steps").replaceChildren(message);
}

async function derive() {
  clear(finding("waiting", "deriving", "A bound that rests on a theorem of the library can take a minute the first time."));
  const own = turn, bound = { target: state.target, assume: state.assume, unknown: state.unknown };
  const answer = await ask("steps", bound).catch((fault) => ({ error: fault.message }));
  if (own !== turn) return;
  if (answer.error) return clear(finding("unread", "no answer", plain(answer.error)));
  derived = { ...answer, bound };
  byId("steps").innerHTML = answer.html;
  offer(answer.latex);
  if (!answer.parameters) return;
  for (const parameter of answer.parameters) {
    if (Object.hasOwn(state.values, parameter.name)) parameter.value = state.values[parameter.name];
  }
  along = answer.parameters[0];
  byId("parameters").replaceChildren(...answer.parameters.flatMap(control));
  evaluate();
}

function fill() {
  keep("derivation", state);
  for (const [key, id] of Object.entries(FIELDS)) byId(id).value = state[key];
  byId("bounds").value = Object.hasOwn(named, state.target.trim()) ? state.target.trim() : "";
}

const named = await ask("bounds");
byId("bounds").append(...Object.entries(named).map(([value, text]) => element("option", { value }, text ? `${value}:  ${text}` : value)));
for (const [key, id] of Object.entries(FIELDS)) {
  byId(id).oninput = ({ target }) => {
    state[key] = target.value;
    fill();
    clear(finding("unfinished", "changed", "Press Enter to derive."));
  };
}
byId("bounds").onchange = ({ target }) => {
  Object.assign(state, { target: target.value || byId("bound").placeholder, assume: "", unknown: "", values: {} });
  fill();
  derive();
};
byId("bound-form").onsubmit = (event) => {
  event.preventDefault();
  derive();
};
byId("copy-latex").onclick = async () => {
  try {
    await navigator.clipboard.writeText(byId("latex").textContent);
    byId("copied").textContent = "Copied.";
  } catch {
    byId("source").open = true;
    getSelection().selectAllChildren(byId("latex"));
    byId("copied").textContent = "The browser refused; the LaTeX is selected below.";
  }
};
fill();

export function show(section) {
  section.querySelector("fieldset").disabled = false;
  if (!derived) derive();
}
