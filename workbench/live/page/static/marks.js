// The marks beside the lines. An edit turns all that it may affect to "waiting", in the same instant.

import { Decoration, EditorView, GutterMarker, StateEffect, StateField, WidgetType, gutter } from "../codemirror/index.js";
import { element } from "./api.js";

export const setMarks = StateEffect.define();
export const doubtMarks = StateEffect.define();  // for a change in a file that the text uses
const QUIET = ["holds", "waiting", "open", "definition"];
// A claim depends on what stands above it, and on these wherever they stand. Only a step is sure to be harmless.
const FAR_REACHING = /^\S|\b(?:claim|class|define|use)\b|[#`~%]|<!--|-->|\\(?:begin|end|[a-z]*(?:command|def|input|include)|let|if|fi|Declare)/m;

const waiting = (line) => ({ line, kind: "waiting", words: "waiting", message: "" });
const byLine = (marks) => new Map(marks.map((mark) => [mark.line, mark]));
const linesOf = (doc, from, to) => doc.sliceString(doc.lineAt(from).from, doc.lineAt(to).to);

function afterEdit({ marks, claims }, transaction) {
  const { startState: { doc: before }, newDoc, changes, newSelection } = transaction;
  let first = before.lines, last = 1, isLocal = true;
  changes.iterChangedRanges((from, to, newFrom, newTo) => {
    first = Math.min(first, before.lineAt(from).number);
    last = Math.max(last, before.lineAt(to).number);
    isLocal &&= !FAR_REACHING.test(`${linesOf(before, from, to)}\n${linesOf(newDoc, newFrom, newTo)}`);
  });
  const kept = (isLocal && claims.findLast(([start, end]) => start < first && last <= end + 1)?.[0]) || 0;
  const moved = (line) => newDoc.lineAt(changes.mapPos(before.line(line).from, 1)).number;
  return {
    marks: byLine([...marks.values()].map((mark) => (mark.line < kept ? { ...mark, isKept: true } : waiting(moved(mark.line))))),
    claims: claims.map((range) => range.map(moved)),
    typing: transaction.isUserEvent("reload") ? 0 : newDoc.lineAt(newSelection.main.head).number,
  };
}

// `typing` is the line that was edited last, for as long as the cursor stays on it.
export const marking = StateField.define({
  create: () => ({ marks: new Map(), claims: [], typing: 0 }),
  update(value, transaction) {
    if (transaction.docChanged) return afterEdit(value, transaction);
    const line = transaction.newDoc.lineAt(transaction.newSelection.main.head).number;
    if (value.typing && value.typing !== line) value = { ...value, typing: 0 };
    if (transaction.effects.some((effect) => effect.is(doubtMarks))) return { ...value, marks: byLine([...value.marks.keys()].map(waiting)) };
    const news = transaction.effects.find((effect) => effect.is(setMarks))?.value;
    if (!news) return value;
    // A mark that no edit has touched need not flicker while the server gets round to it.
    const marks = news.marks.map(([line, kind, words, message, isHalf]) =>
      (kind === "waiting" && !news.done && value.marks.get(line)?.isKept ? value.marks.get(line) : { line, kind, words, message, isHalf }));
    return { marks: byLine(marks.filter(({ line }) => line <= transaction.newDoc.lines)), claims: news.claims, typing: value.typing };
  },
});

// What cannot be read in the claim that is being typed is only unfinished.
export function markAt(state, line) {
  const { marks, claims, typing } = state.field(marking);
  const mark = marks.get(line);
  const typed = claims.find(([first, last]) => first <= Math.min(line, typing) && Math.max(line, typing) <= last + 1);
  const isHalf = mark?.kind === "unread" || (marks.get(typing)?.isHalf && (line === typing || (line === typed?.[0] && mark?.kind === "not established")));
  return typed && isHalf ? { ...mark, kind: "unfinished", words: "unfinished" } : mark;
}

class Sign extends GutterMarker {
  constructor(mark) {
    super();
    this.mark = mark;
  }

  eq(other) {
    return JSON.stringify(this.mark) === JSON.stringify(other.mark);
  }

  toDOM() {
    const { line, kind, words, message } = this.mark;
    const sign = element("span", { className: "sign", title: message ? `${words}: ${message}` : words });
    Object.assign(sign.dataset, { kind, line });
    return sign;
  }
}

class Badge extends WidgetType {
  constructor(mark) {
    super();
    this.mark = mark;
  }

  eq(other) {
    return this.mark.kind === other.mark.kind && this.mark.words === other.mark.words;
  }

  toDOM() {
    const badge = element("span", { className: "badge" }, this.mark.words);
    badge.dataset.kind = this.mark.kind;
    return element("span", { className: "beside" }, badge);
  }
}

function decorations(state) {
  const { marks, claims } = state.field(marking);
  const firsts = new Set(claims.map(([first]) => first));
  const ranges = [];
  for (const mark of [...marks.keys()].map((line) => markAt(state, line))) {
    const { from, to } = state.doc.line(mark.line);
    const isClaim = firsts.has(mark.line), isQuiet = QUIET.includes(mark.kind);
    if (!isClaim && !isQuiet) ranges.push(Decoration.line({ attributes: { "data-kind": mark.kind } }).range(from));
    if (isClaim ? mark.kind !== "waiting" : !isQuiet && mark.kind !== "unfinished") {
      ranges.push(Decoration.widget({ widget: new Badge(mark), side: 1 }).range(to));
    }
  }
  return Decoration.set(ranges, true);
}

export const marksExtension = [
  marking,
  EditorView.decorations.compute([marking], decorations),
  gutter({
    class: "signs",
    lineMarker(view, block) {
      const mark = markAt(view.state, view.state.doc.lineAt(block.from).number);
      return mark ? new Sign(mark) : null;
    },
    lineMarkerChange: (update) => update.startState.field(marking) !== update.state.field(marking),
  }),
];

export function nextProblem(view) {
  const { marks, claims } = view.state.field(marking);
  const here = view.state.doc.lineAt(view.state.selection.main.head).number;
  const bad = [...marks.values()].filter((mark) => !QUIET.includes(mark.kind)).map((mark) => mark.line).sort((a, b) => a - b);
  // A claim's own line counts only if none of its steps is to blame.
  const lines = bad.filter((line) => !claims.some(([first, last]) => line === first && bad.some((n) => first < n && n <= last)));
  const line = lines.find((number) => number > here) ?? lines[0];
  if (!line) return true;
  // A gap is selected, so that typing fills it.
  const { from, to, text } = view.state.doc.line(line), gap = text.indexOf("???");
  const selection = gap < 0 ? { anchor: to } : { anchor: from + gap, head: from + gap + 3 };
  view.dispatch({ selection, effects: EditorView.scrollIntoView(from, { yMargin: 80 }) });
  return true;
}
