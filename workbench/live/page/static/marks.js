// The marks beside the lines. An edit turns all that it may affect to "waiting", in the same instant.

import { Decoration, EditorView, GutterMarker, StateEffect, StateField, WidgetType, gutter } from "../codemirror/index.js";
import { element } from "./api.js";

export const setMarks = StateEffect.define();
const QUIET = ["holds", "waiting"];

function afterEdit({ marks, claims }, transaction) {
  const before = transaction.startState.doc;
  let first = before.lines, last = 1;
  transaction.changes.iterChangedRanges((from, to) => {
    first = Math.min(first, before.lineAt(from).number);
    last = Math.max(last, before.lineAt(to).number);
  });
  // A claim depends on what stands above it, and on classes and rules, which stand outside any claim.
  const claim = claims.findLast(([start, end]) => start < first && last <= end + 1);
  const kept = claim && !/^\s*(?:class|define|use|#)/m.test(linesOf(transaction)) ? claim[0] : 0;
  const moved = (line) => transaction.newDoc.lineAt(transaction.changes.mapPos(before.line(line).from, 1)).number;
  const waiting = (mark) => ({ line: moved(mark.line), kind: "waiting", words: "waiting", message: "" });
  return {
    marks: new Map([...marks.values()].map((mark) => (mark.line < kept ? mark : waiting(mark))).map((mark) => [mark.line, mark])),
    claims: claims.map((range) => range.map(moved)),
    typing: transaction.newDoc.lineAt(transaction.newSelection.main.head).number,
  };
}

function linesOf({ changes, newDoc }) {
  const texts = [];
  changes.iterChangedRanges((_, __, from, to) => texts.push(newDoc.sliceString(newDoc.lineAt(from).from, newDoc.lineAt(to).to)));
  return texts.join("\n");
}

// `typing` is the line that was edited last, for as long as the cursor stays on it.
export const marking = StateField.define({
  create: () => ({ marks: new Map(), claims: [], typing: 0 }),
  update(value, transaction) {
    if (transaction.docChanged) return afterEdit(value, transaction);
    const line = transaction.newDoc.lineAt(transaction.newSelection.main.head).number;
    if (value.typing && value.typing !== line) value = { ...value, typing: 0 };
    const news = transaction.effects.find((effect) => effect.is(setMarks))?.value;
    if (!news) return value;
    const marks = news.marks.map(([line, kind, words, message]) => [line, { line, kind, words, message }]);
    return { marks: new Map(marks.filter(([line]) => line <= transaction.newDoc.lines)), claims: news.claims, typing: value.typing };
  },
});

// What cannot be read in the claim that is being typed is only unfinished.
export function markAt(state, line) {
  const { marks, claims, typing } = state.field(marking);
  const mark = marks.get(line);
  const isTyped = claims.some(([first, last]) => first <= Math.min(line, typing) && Math.max(line, typing) <= last + 1);
  return mark?.kind === "unread" && isTyped ? { ...mark, kind: "unfinished", words: "unfinished" } : mark;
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
  if (line) view.dispatch({ selection: { anchor: view.state.doc.line(line).to }, scrollIntoView: true });
  return true;
}
