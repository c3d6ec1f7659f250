// The line or the plane, with points that can be dragged. A coordinate is the text of an exact number.

import { byId, element } from "./api.js";

const MOST_POINTS = 6;
const NAMES = "ABCDEF", SIDE = 100, STEPS = 20;
const NUMBER = /^-?(\d{1,9}(\.\d{0,9}|\/[1-9]\d{0,8})?|\.\d{1,9})$/;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const isNumber = (text) => NUMBER.test(text);
const valueOf = (text) => (isNumber(text) ? text.split("/").map(Number).reduce((a, b) => a / b) : 0);

// How far the board reaches from 0. It is 5 times a power of 2, so each place on its grid is a short decimal.
function reachOf(points) {
  const farthest = Math.max(5, ...points.flat().map((text) => Math.abs(valueOf(text)) * 1.05));
  return 5 * 2 ** Math.ceil(Math.log2(farthest / 5));
}

export class Board {
  // `moved` is called after each change of the points, which are changed in place.
  constructor(moved) {
    this.moved = moved;
    this.svg = byId("board");
    this.svg.onclick = (event) => event.target.closest(".handle") || this.add(this.under(event));
    byId("add-point").onclick = () => this.add(this.freePlace());
  }

  open(points, dimension) {
    Object.assign(this, { points, dimension, height: dimension === 1 ? 26 : SIDE });
    this.svg.setAttribute("viewBox", `0 0 ${SIDE} ${this.height}`);
    byId("shattering").dataset.dimension = dimension;
    this.rebuild();
  }

  place(point) {
    const [x, y = 0] = point.map((text) => (valueOf(text) / this.reach) * (SIDE / 2));
    return [SIDE / 2 + x, this.height / 2 - y];
  }

  snapped(values) {
    const step = this.reach / STEPS;
    return values.slice(0, this.dimension).map((value) =>
      String(Math.max(1 - STEPS, Math.min(STEPS - 1, Math.round(value / step))) * step));
  }

  under(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return this.snapped([x - SIDE / 2, this.height / 2 - y].map((offset) => (offset / (SIDE / 2)) * this.reach));
  }

  isTaken(place) {
    return this.points.some((point) => point.every((text, axis) => valueOf(text) === valueOf(place[axis])));
  }

  freePlace() {
    const places = [[2, 3], [-3, 1], [3, -1], [-1, -3], [1, 1], [4, 2], [-4, -2]];
    return places.map((place) => this.snapped(place.map((value) => (value * this.reach) / 5))).find((place) => !this.isTaken(place));
  }

  add(place) {
    if (this.points.length >= MOST_POINTS || this.isTaken(place)) return;
    this.points.push(place);
    this.rebuild();
    this.handles.at(-1).focus();
    this.moved();
  }

  remove(index) {
    if (this.points.length === 1) return;
    this.points.splice(index, 1);
    this.rebuild();
    this.handles[Math.max(0, index - 1)].focus();
    this.moved();
  }

  move(index, place) {
    if (this.isTaken(place)) return;
    this.points[index] = place;
    byId("coordinates").children[index].querySelectorAll("input").forEach((input, axis) => {
      input.value = place[axis];
      input.ariaInvalid = false;
    });
    this.position();
    this.moved();
  }

  // A key takes the point past any others that are in its way.
  press(index, event) {
    if (["Delete", "Backspace"].includes(event.key)) this.remove(index);
    else if (Object.hasOwn(ARROWS, event.key)) {
      const step = (this.reach / STEPS) * (event.shiftKey ? 4 : 1);
      const places = this.points.map((_, count) =>
        this.snapped(this.points[index].map((text, axis) => valueOf(text) + ARROWS[event.key][axis] * step * (count + 1))));
      this.move(index, places.find((place) => !this.isTaken(place)) ?? this.points[index]);
    } else return;
    event.preventDefault();
  }

  handle(index) {
    const made = shape("g", { class: "handle", tabindex: 0, role: "application" },
      shape("circle", { class: "grip", r: 5 }), shape("path", { class: "dot" }), shape("text", { y: -4.2 }, NAMES[index]));
    made.onpointerdown = (event) => made.setPointerCapture(event.pointerId);
    made.onpointermove = (event) => made.hasPointerCapture(event.pointerId) && this.move(index, this.under(event));
    made.onkeydown = (event) => this.press(index, event);
    return made;
  }

  row(index) {
    const inputs = this.points[index].map((value, axis) => element("input", {
      value,
      className: "formula",
      ariaLabel: `${"xy"[axis]} of ${NAMES[index]}`,
      ariaInvalid: !isNumber(value),
      oninput: ({ target }) => {
        this.points[index][axis] = target.value.trim().replace("−", "-");
        target.ariaInvalid = !isNumber(this.points[index][axis]);
        this.rescale();
        this.moved();
      },
    }));
    const remove = { ariaLabel: `Remove ${NAMES[index]}`, disabled: this.points.length === 1, onclick: () => this.remove(index) };
    return element("li", {}, element("b", {}, NAMES[index]), ...inputs, element("button", remove, "×"));
  }

  rebuild() {
    this.handles = this.points.map((_, index) => this.handle(index));
    byId("handles").replaceChildren(...this.handles);
    byId("coordinates").replaceChildren(...this.points.map((_, index) => this.row(index)));
    byId("add-point").disabled = this.points.length >= MOST_POINTS;
    this.rescale();
  }

  // Not during a drag, or the board would slide under the pointer.
  rescale() {
    this.reach = reachOf(this.points);
    const middle = this.height / 2, marks = [];
    for (let tick = -4; tick <= 4; tick++) {
      const at = SIDE / 2 + tick * 10, label = String((tick * this.reach) / 5).replace("-", "−");
      const d = this.dimension === 1 ? `M${at} ${middle - 1}v2` : `M${at} 0V${SIDE}M0 ${at}H${SIDE}`;
      marks.push(shape("path", { d, class: this.dimension === 1 || !tick ? "axis" : "" }));
      if (this.dimension === 1) marks.push(shape("text", { x: at, y: middle + 7.5 }, label));
      else if (tick % 2 === 0) {
        marks.push(shape("text", { x: at, y: SIDE - 1 }, label), shape("text", { x: 1, y: SIDE - at + 1.2, class: "start" }, label));
      }
    }
    byId("grid").replaceChildren(shape("path", { d: `M0 ${middle}H${SIDE}`, class: "axis" }), ...marks);
    this.position();
  }

  position() {
    this.handles.forEach((handle, index) => {
      handle.setAttribute("transform", `translate(${this.place(this.points[index])})`);
      handle.ariaLabel = `Point ${NAMES[index]} at ${this.points[index].join(", ")}`;
    });
  }

  // Show a labeling, and the region of its classifier.
  paint(labeling, path) {
    byId("region").setAttribute("d", path);
    this.handles.forEach((handle, index) => {
      handle.dataset.label = labeling[index];
      handle.querySelector(".dot").setAttribute("d", dot(labeling[index], 2.2));
    });
  }

  thumbnail(labeling) {
    const size = this.dimension === 1 ? 2.8 : 4.6;
    const dots = this.points.map((point, index) => shape("g", { "data-label": labeling[index], transform: `translate(${this.place(point)})` },
      shape("path", { class: "dot", d: dot(labeling[index], size) })));
    const line = this.dimension === 1 ? [shape("path", { d: `M0 ${this.height / 2}H${SIDE}`, class: "axis" })] : [];
    return shape("svg", { viewBox: `0 0 ${SIDE} ${this.height}`, "aria-hidden": true }, shape("path", { class: "region" }), ...line, ...dots);
  }
}

function dot(label, r) {
  const half = r * 0.85;
  return label === "1" ? `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0` : `M${-half} ${-half}H${half}V${half}H${-half}Z`;
}
