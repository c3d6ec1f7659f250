// The editor, and beside it the claim at the cursor.

import { EditorState, EditorView, Prec, basicSetup, indentUnit, indentWithTab, keymap } from "../codemirror/index.js";
import { ask, byId, delayed, element, isBundled, listen, notify, withdraw } from "./api.js";
import { highlighting, indentation } from "./language.js";
import { doubtMarks, marking, marksExtension, nextProblem, setMarks } from "./marks.js";
import { Saver } from "./saving.js";

const tab = crypto.randomUUID();
const view = new EditorView({ parent: byId("editor") });
const files = await ask("files");
let saver = null, revision = 0, checking = null, isEdit = false, fixes = [], shown = "", asked = 0;
let progress = "checking", drawing = false, opening = Promise.resolve(), closing = null, isWatching = false;

const cursorLine = () => view.state.doc.lineAt(view.state.selection.main.head).number;

// The server counts code points, and the editor counts as JavaScript does.
function changesOf(edits) {
  return edits.map(([number, start, end, insert]) => {
    const line = view.state.doc.line(number);
    const at = (column) => line.from + [...line.text].slice(0, column).join("").length;
    return { from: at(start), to: at(end), insert };
  });
}

function apply(fix) {
  if (fix) view.dispatch({ changes: changesOf(fix.edits), userEvent: "input" });
  view.focus();
  return true;
}

function tally({ done, claims, marks, points }) {
  if (!done) return "Checking …";
  if (points) return `Mark so far: ${points[0]} of ${points[1]}`;
  const good = marks.filter(([line, kind]) => kind === "holds" && claims.some(([first]) => first === line));
  const suspects = marks.filter(([, kind]) => kind === "suspect").length;
  return [
    claims.length && `${good.length} of ${claims.length} ${claims.length > 1 ? "claims" : "claim"} done`,
    suspects && `${suspects} suspect ${suspects > 1 ? "lines" : "line"}`,
  ].filter(Boolean).join(", ");
}

const check = delayed(90, async () => {
  const own = revision;
  checking?.abort();
  checking = new AbortController();
  const request = { tab, revision, name: saver.name, text: view.state.doc.toString(), line: isEdit ? cursorLine() : 0 };
  try {
    for await (const news of listen("check", request, checking.signal)) {
      if (own !== revision) return;
      if (news.error) throw Object.assign(new Error(news.error), { isFinal: true });
      view.dispatch({ effects: setMarks.of(news) });
      byId("tally").textContent = tally(news);
      if (news.done) progress = "done";
      if (news.done && news.notes.length) notify("notes", news.notes.join("; "));
      else if (news.done) withdraw("notes");
      describe();
    }
    if (progress !== "done") throw new Error("the check was cut short");
  } catch (fault) {
    if (own !== revision) return;
    progress = fault.isFinal ? "refused" : "interrupted";
    byId("tally").textContent = fault.isFinal ? `Not checked: ${fault.message}` : "Not checked";
  }
});

function outdate() {
  revision += 1;
  checking?.abort();
  progress = "checking";
  fixes = [];
  shown = "";
  byId("side").classList.add("stale");
  byId("tally").textContent = "Checking …";
}

function checkAnew() {
  view.dispatch({ effects: doubtMarks.of(null) });
  outdate();
  check();
}

// The file may change behind the page's back, and so may those that it uses.
async function watch() {
  if (!saver || isWatching) return;
  isWatching = true;
  await saver.watch();
  const own = revision;
  const answer = progress !== "checking" && await ask("outdated", { tab }).catch(() => null);
  if (answer && own === revision && (progress === "interrupted" || (progress === "done" && answer.outdated))) checkAnew();
  isWatching = false;
}

const describe = delayed(25, async () => {
  const request = { tab, revision, line: cursorLine(), typing: view.state.field(marking).typing > 0 };
  const turn = ++asked;
  const answer = await ask("at", request).catch(() => ({ stale: true }));
  if (answer.stale || request.revision !== revision || turn !== asked) return;
  byId("side").classList.remove("stale");
  fixes = answer.fixes;
  if (answer.html === shown) return;
  byId("cursor").innerHTML = shown = answer.html;
  byId("fixes")?.append(...fixes.map((fix) =>
    element("button", { className: "primary", onclick: () => fixes.length && apply(fix) }, fix.title.replaceAll("`", ""))));
  byId("pictures").replaceChildren();
  illustrate();
});

// One at a time, and only when nothing else is to be done: each may take a worker for seconds.
const illustrate = delayed(700, async () => {
  const html = shown, own = revision;
  if (!html || progress === "checking" || drawing) return html && illustrate();
  drawing = true;
  const answer = await ask("picture", { tab, revision, line: cursorLine() }).catch(() => ({ html: "" }));
  drawing = false;
  if (html === shown && own === revision) byId("pictures").innerHTML = answer.html;
});

async function complete(context) {
  const word = context.matchBefore(/[\p{L}_][\p{L}\d_']*/u);
  const isReason = context.matchBefore(/\b(?:by|use)\s+(?:.*,\s*)?[\w']*/);
  // A short word is mostly a variable, and a list over it would swallow the next Enter.
  if (!context.explicit && !isReason && !(word?.text.length > 2)) return null;
  const line = context.state.doc.lineAt(context.pos);
  const column = [...line.text.slice(0, context.pos - line.from)].length;
  const names = await ask("complete", { name: saver.name, text: context.state.doc.toString(), line: line.number, column }).catch(() => []);
  const typed = word?.text ?? "";
  if (!context.explicit && names.some((name) => name.text === typed)) return null;
  const offered = names.filter((name) => (context.explicit || isReason ? name.text.includes(typed) : name.text.startsWith(typed)));
  offered.sort((a, b) => b.text.startsWith(typed) - a.text.startsWith(typed));
  return {
    from: word?.from ?? context.pos,
    filter: false,
    options: offered.map((name) => ({
      label: name.text,
      detail: name.kind,
      info: name.detail || undefined,
      apply(editor, _, from, to) {
        if (editor.state.doc !== context.state.doc) return;  // the list is for an older text
        const changes = editor.state.changes([...changesOf(name.edits), { from, to, insert: name.text }]);
        editor.dispatch({ changes, selection: { anchor: changes.mapPos(to, 1) } });
      },
    })),
  };
}

function stateFor(name, doc) {
  return EditorState.create({
    doc,
    extensions: [
      Prec.high(keymap.of([
        { key: "Mod-.", run: () => apply(fixes[0]) },
        { key: "Mod-s", run: () => Boolean(saver.later.now()) },
        { key: "F8", run: nextProblem },
      ])),
      basicSetup,
      keymap.of([indentWithTab]),
      indentUnit.of("  "),
      indentation,
      highlighting(files.words, !/\.wb$/i.test(name)),
      marksExtension,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The text of the claims" }),
      // Brackets do not close themselves: intervals such as (0, 1] and primes are no pairs.
      EditorState.languageData.of(() => [{ autocomplete: complete, commentTokens: { line: "#" }, closeBrackets: { brackets: [] } }]),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) {
          const isBusy = progress === "checking";  // only then is it worth waiting for a further key
          isEdit = true;
          outdate();
          saver.edited();
          if (isBusy) check();
          else check.now();
        } else if (update.selectionSet) describe();
      }),
    ],
  });
}

function named(name) {
  byId("name").textContent = isBundled(name) ? name.replace(/^\w+:/, "") : name;
  document.title = `${byId("name").textContent} · PAC workbench`;
  sessionStorage.setItem("file", name);
  if (!byId("edit").hidden) history.replaceState(null, "", `#edit/${encodeURIComponent(name)}`);
}

// Only the stretch that differs is replaced, so that the cursor and the scrolling stay.
function replace(text) {
  const old = view.state.doc.toString(), most = Math.min(old.length, text.length);
  let from = 0, rest = 0;
  while (from < most && old[from] === text[from]) from += 1;
  while (from + rest < most && old.at(-1 - rest) === text.at(-1 - rest)) rest += 1;
  view.dispatch({ changes: { from, to: old.length - rest, insert: text.slice(from, text.length - rest) }, userEvent: "reload" });
}

// One after another, since each ends by changing what is open.
function open(name) {
  opening = opening.catch(() => {}).then(() => name === saver?.name || load(name));
  return opening;
}

async function load(name) {
  await closing;  // else the file could be read before its own last text has arrived
  const stored = await ask("open", { name });
  if (saver && !saver.isKept) await saver.later.now();
  if (saver && !saver.isKept) throw new Error(`${saver.name} is not saved, and the browser has no room for it. Download it first.`);
  closing = saver?.close();
  withdraw("notes");
  saver = new Saver(files.folder, name, stored, {
    text: () => view.state.doc.toString(),
    replace,
    renamed(copy) {
      named(copy);
      checkAnew();
    },
  });
  view.setState(stateFor(name, stored.text));
  byId("cursor").replaceChildren();
  byId("pictures").replaceChildren();
  isEdit = false;
  outdate();
  saver.recover();
  check.now();
}

function goTo(number) {
  const line = view.state.doc.line(Math.min(Math.max(number, 1), view.state.doc.lines));
  view.dispatch({ selection: { anchor: line.to }, effects: EditorView.scrollIntoView(line.from, { y: "center" }) });
  view.focus();
}

export async function show(_, [wanted, line]) {
  const name = wanted || saver?.name || sessionStorage.getItem("file") || files.first || "proof.wb";
  try {
    await open(name);
  } finally {
    if (saver) named(saver.name);
  }
  watch();
  if (Number(line)) goTo(Number(line));
  view.focus();
}

// For the other screens: put a claim at the end of the open file, or of a new one, and show it.
export async function addClaim(claim) {
  if (!saver) await open(sessionStorage.getItem("file") || files.first || "proof.wb");
  if (isBundled(saver.name) || /^# workbench sheet/m.test(view.state.doc.toString())) {
    await open((await ask("create", { name: "claims.wb", text: "" })).name);
  }
  const text = view.state.doc.toString();
  const [, name] = claim.match(/^claim (\w+)/m);
  let free = name;
  for (let number = 2; new RegExp(`claim ${free}\\b`).test(text); number++) free = `${name}_${number}`;
  const [begin, end] = /\.wb$/i.test(saver.name) ? ["", ""]
    : /\.tex$/i.test(saver.name) ? ["\\begin{workbench}\n", "\\end{workbench}\n"] : ["```workbench\n", "```\n"];
  const from = text.includes("\\end{document}") ? text.lastIndexOf("\\end{document}") : text.length;
  const lead = text.slice(0, from).trim() ? "\n".repeat(text[from - 1] === "\n" ? 1 : 2) : "";
  const insert = `${lead}${begin}${claim.replace(`claim ${name}`, `claim ${free}`).trimEnd()}\n${end}`;
  view.dispatch({ changes: { from, insert } });
  location.hash = `edit/${encodeURIComponent(saver.name)}/${view.state.doc.lineAt(from + insert.length - end.length - 1).number}`;
}

byId("cursor").onclick = (event) => {
  const line = Number(event.target.closest("[data-line]")?.dataset.line);
  if (line && getSelection().isCollapsed) goTo(line);
};
setInterval(watch, 1500);
addEventListener("focus", watch);
addEventListener("beforeunload", (event) => saver && !saver.isKept && event.preventDefault());
