// Highlighting and indentation of the claim language, in a file of its own or in the blocks of a document.

import { Decoration, RangeSetBuilder, ViewPlugin, indentService } from "../codemirror/index.js";

const OPENS = /^[\s>]*(?:(?:```+|~~~+)\W*(?:workbench|wb)\b|\\begin\s*\{workbench\})/i;
const CLOSES = /^[\s>]*(?:```|~~~|\\end\s*\{workbench\})/;
const LOGIC = ["by", "and", "or", "not", "implies", "iff", "forall", "exists", "in", "where", "if", "then", "else"];

// The stretches to be highlighted between two positions, each with its kind.
function tokens(words, isDocument) {
  const kinds = new Map([
    ...words.functions.map((word) => [word, "function"]),
    ...words.rules.map((word) => [word, "rule"]),
    ...[...words.keywords, ...LOGIC].map((word) => [word, "keyword"]),
  ]);
  return function* (doc, from, to) {
    let isInside = !isDocument;
    for (let number = isDocument ? 1 : doc.lineAt(from).number; number <= doc.lineAt(to).number; number++) {
      const line = doc.line(number);
      const isFence = isDocument && (isInside ? CLOSES : OPENS).test(line.text);
      if (isFence) isInside = !isInside;
      if (line.to < from || !line.length) continue;
      if (isFence || !isInside) {
        yield [line.from, line.to, isFence ? "comment" : "prose"];
        continue;
      }
      let before = "";
      for (const match of line.text.matchAll(/#.*|\?\?\?|[\p{L}_][\p{L}\d_']*|\d+(?:\.\d+)?/gu)) {
        const [text] = match;
        const kind = text[0] === "#" ? "comment" : text === "???" ? "gap" : /^\d/.test(text) ? "number"
          : ["claim", "have", "cite", "define", "class"].includes(before) ? "name" : kinds.get(text);
        if (kind) yield [line.from + match.index, line.from + match.index + text.length, kind];
        before = text;
      }
    }
  };
}

// A new line keeps the indentation of the one before, and goes deeper after one that opens a block.
export const indentation = indentService.of((context, position) => {
  const { text } = context.lineAt(position, -1);
  return text.search(/\S|$/) + (/^\s*(?:claim|proof|case)\b/.test(text) ? 2 : 0);
});

export function highlighting(words, isDocument) {
  const stretches = tokens(words, isDocument);
  const decorate = ({ state, viewport }) => {
    const builder = new RangeSetBuilder();
    for (const [from, to, kind] of stretches(state.doc, viewport.from, viewport.to)) {
      builder.add(from, to, Decoration.mark({ class: `token-${kind}` }));
    }
    return builder.finish();
  };
  return ViewPlugin.define(
    (view) => ({
      decorations: decorate(view),
      update(change) {
        if (change.docChanged || change.viewportChanged) this.decorations = decorate(change.view);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}
