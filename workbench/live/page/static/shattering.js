// Points on a board, and the labelings that a class gives them. Every verdict comes from the server.

import { byId, delayed, element, notify } from "./api.js";
import { Board } from "./board.js";
import { badge, keep, kept, latest, marked, sentence } from "./exploring.js";

const WORDS = { holds: "exists", false: "missing", unknown: "undecided", waiting: "waiting" };
const state = kept("shattering", {
  class: "halfspaces(2)",
  dimension: 2,
  line: [["-2"], ["1"]],
  plane: [["-2", "-2"], ["2", "-2"], ["0", "2"]],
});
const board = new Board(changed);
// `known` is all that the server has said of the class and the points as they now are.
let known = { drawn: {} }, cards = new Map(), chosen = "", frame = 0;

const pointsIn = (dimension) => (dimension === 1 ? state.line : state.plane);

const request = latest("labelings", (news) => {
  known = { ...known, ...news, drawn: { ...known.drawn, ...news.drawn } };
  if (news.dimension) describeClass(news);
  if (news.dimension && news.dimension !== state.dimension) {
    state.dimension = news.dimension;
    board.open(pointsIn(state.dimension), state.dimension);
    changed();
  }
  frame ||= requestAnimationFrame(render);
});

function describeClass({ rule, notes }) {
  byId("rule").innerHTML = rule && `Label 1 when ${rule}.`;
  byId("class-notes").textContent = notes.join(" ");
}

function forget() {
  known = { drawn: {} };
  keep("shattering", state);
  request(null);
  deal();
  render();
}

function changed() {
  forget();
  request({ class: state.class, points: structuredClone(board.points), reach: board.reach });
}

// A card for each labeling, with no verdict yet.
function deal() {
  const count = board.points.length;
  if (chosen.length !== count) chosen = "";
  cards = new Map(Array.from({ length: 2 ** count }, (_, number) => {
    const labeling = number.toString(2).padStart(count, "0");
    const card = element("button", { className: "labeling", onclick: () => { chosen = labeling; render(); } },
      element("span", { className: "top" }, element("code", {}, labeling), element("span", { className: "word" })),
      board.thumbnail(labeling), element("small"));
    card.dataset.labeling = labeling;
    return [labeling, card];
  }));
  byId("labelings").replaceChildren(...cards.values());
}

function about(labeling) {
  const { kind = known.done ? "unknown" : "waiting", text = "" } = known.labelings?.[labeling] ?? {};
  // The parameters wait for the picture, whose classifier may be another than the one found first.
  const drawn = known.drawn[labeling], isFinal = kind !== "holds" || known.done || drawn !== undefined;
  return { kind, text: drawn?.text ?? (isFinal ? text : ""), path: drawn?.path ?? "", isUndrawn: kind === "holds" && isFinal && !drawn };
}

function render() {
  cancelAnimationFrame(frame);
  frame = 0;
  const isRefused = Boolean(known.error && !known.labelings);
  const all = [...cards.keys()];
  const shown = chosen || all.find((labeling) => about(labeling).kind === "false") || all[2 ** (board.points.length - 1)];
  for (const [labeling, card] of cards) {
    const { kind, text, path, isUndrawn } = about(labeling);
    marked(card, kind).ariaPressed = labeling === shown;
    card.title = text;
    card.querySelector(".word").textContent = WORDS[kind];
    card.querySelector(".region").setAttribute("d", path);
    card.querySelector("small").textContent = kind === "holds" ? `${isUndrawn ? "not drawn; " : ""}${text}` : "";
  }
  const [kind, words] = isRefused ? ["unread", "no answer"]
    : known.shattered === true ? ["holds", "shattered"]
    : known.shattered === false ? ["false", "not shattered"]
    : known.done ? ["unknown", "undecided"] : ["waiting", "checking"];
  marked(byId("shattered"), kind).textContent = words;
  byId("headline").textContent = isRefused ? sentence(known.error)
    : known.headline ?? (known.done ? "No labeling of these points could be decided." : "");
  byId("make-claim").disabled = !known.claim;
  byId("labelings").hidden = byId("chosen").hidden = isRefused;
  byId("shattering").ariaBusy = !known.done;
  explain(shown);
}

function explain(labeling) {
  const { kind, text, path, isUndrawn } = about(labeling);
  const words = kind === "holds" ? `${text && `It is given by ${text}.`}${isUndrawn ? " This classifier could not be drawn." : ""}`
    : kind === "unknown" ? "Neither a classifier nor a proof that there is none was found." : text;
  const ending = known.error ? ` ${sentence(known.error)}` : "";
  marked(byId("chosen"), kind).replaceChildren(element("p", {}, element("code", {}, labeling), " ", badge(kind, WORDS[kind]), " ", words, ending),
    element("p", { className: "hint" }, known.reason ?? ""));
  board.paint(labeling, path);
}

function name(text) {
  state.class = byId("class").value = text;
  byId("classes").value = [...byId("classes").options].some((option) => option.value === text.trim()) ? text.trim() : "";
  describeClass({ rule: "", notes: [] });
}

const typed = delayed(500, changed);
byId("class").oninput = ({ target }) => {
  name(target.value);
  forget();
  typed();
};
byId("classes").onchange = ({ target }) => {
  name(target.value || byId("class").placeholder);
  typed.now();
};
byId("class-form").onsubmit = (event) => {
  event.preventDefault();
  typed.now();
};
byId("make-claim").onclick = async () => {
  const { claim } = known;
  try {
    await (await import("./editing.js")).addClaim(claim);
  } catch (fault) {
    notify("screen", fault.message);
  }
};
name(state.class);
board.open(pointsIn(state.dimension), state.dimension);

export function show(section) {
  section.querySelector("fieldset").disabled = false;
  if (!known.done || known.error) changed();
}
