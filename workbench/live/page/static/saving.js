// Keeping a file and the editor's text in step. Until the server has it, the browser keeps the text too.

import { Unreachable, ask, byId, delayed, element, isBundled, notify, withdraw } from "./api.js";
import { draftsIn, drop, keep, newKey } from "./drafts.js";

export class Saver {
  // `editor` has `text()`, `replace(text)` and `renamed(name)`.
  constructor(folder, name, stored, editor) {
    Object.assign(this, { folder, name, stored, editor });
    this.key = newKey();
    this.isKept = true;
    this.turn = Promise.resolve();
    this.later = delayed(400, () => this.inTurn(() => this.save()));
  }

  // While a request is unanswered, nobody knows which of two texts the file holds.
  get isSaved() {
    return this.editor.text() === this.stored.text && this.sent === undefined;
  }

  // Text that an earlier page could not save. It counts as typed over the version that it started from.
  recover() {
    const own = draftsIn(this.folder).filter((one) => one.name === this.name);
    for (const one of own) if (one.text === this.stored.text) drop(one.key);
    const draft = own.find((one) => one.text !== this.stored.text);
    if (draft) {
      if (draft.version !== this.stored.version && draft.sent !== this.stored.text) this.stored = { text: null, version: draft.version };
      this.editor.replace(draft.text);
      if (this.isKept) drop(draft.key);
    }
    this.report();
  }

  edited() {
    this.draft();
    this.report();
    this.later();
  }

  // Only news is drafted. Else a tab of a stopped server would bring back what another has taken over.
  draft() {
    const { folder, name, sent, stored: { version } } = this;
    if (this.isSaved) drop(this.key);
    this.isKept = this.isSaved || keep(this.key, { folder, name, version, sent, text: this.editor.text() });
  }

  report() {
    if (this.isClosed) return;
    const isLost = this.stored.version === "absent" && this.stored.text;
    const resting = isBundled(this.name) ? "Type to work on a copy" : isLost ? "Not saved" : "Saved";
    byId("saved").textContent = this.isSaved ? resting : this.inConflict || this.hasFailed ? "Not saved" : "Saving …";
  }

  notify(...what) {
    if (!this.isClosed) notify(...what);
  }

  inTurn(work) {
    this.turn = this.turn.then(work).catch((fault) => this.failed(fault)).then(() => this.report());
    return this.turn;
  }

  failed(fault) {
    this.hasFailed = true;
    const kept = this.isSaved ? "Your work is saved."
      : this.isKept ? "This browser keeps your text until it can be saved." : "The browser has no room for your text: download it.";
    const text = fault instanceof Unreachable ? `${fault.message} ${kept} ${fault.advice}`
      : `The file cannot be kept up to date: ${fault.message}. ${kept}`;
    this.notify("server", text, { "Download the text": () => this.download() });
  }

  answered() {
    this.hasFailed = false;
    if (!this.isClosed) withdraw("server");
  }

  download() {
    const href = URL.createObjectURL(new Blob([this.editor.text()], { type: "text/plain" }));
    element("a", { href, download: this.name.split(/[/:]/).pop() }).click();
  }

  async save(overrule = false) {
    if (this.isSaved || (this.inConflict && !overrule)) return;
    if (isBundled(this.name)) return this.saveAs(`my_${this.name.replace(/^\w+:[\d_]*/, "")}`);
    if (this.sent !== undefined) {
      // The last answer was lost. If the text arrived all the same, that is no change by another.
      const stored = await ask("open", { name: this.name });
      if (stored.text === this.sent) this.stored = stored;
    }
    const text = this.sent = this.editor.text();
    this.draft();
    const answer = await ask("save", { name: this.name, text, version: this.stored.version, overrule });
    this.sent = undefined;
    this.answered();
    if (answer.conflict) return this.conflict();
    this.settled({ text, version: answer.version });
    if (answer.note) this.notify("changed", answer.note);
  }

  async saveAs(wanted) {
    const text = this.editor.text();
    const { name, version } = await ask("create", { name: wanted, text });
    Object.assign(this, { name, sent: undefined });
    this.answered();
    this.settled({ text, version });
    if (!this.isClosed) this.editor.renamed(name);
  }

  settled(stored) {
    Object.assign(this, { stored, inConflict: false });
    this.draft();
    if (!this.isClosed) for (const topic of ["conflict", "deleted"]) withdraw(topic);
  }

  conflict() {
    this.inConflict = true;
    this.draft();
    if (!this.isClosed) withdraw("changed");
    this.offerChoice();
  }

  offerChoice() {
    this.notify("conflict", `${this.name} was changed by another program or tab, and you have changes too.`, {
      "Save mine as a copy": () => this.inTurn(() => this.saveAs(this.name)),
      "Save mine, and keep the other as a backup": () => this.inTurn(() => this.save(true)),
    });
  }

  // Take up a change from elsewhere, or try again to save.
  watch() {
    return this.inTurn(async () => {
      if (!this.isSaved) return this.inConflict ? this.offerChoice() : this.save();
      const stored = await ask("open", { name: this.name, known: this.stored.version });
      this.answered();
      if (!this.isSaved || this.isClosed) return;
      if (stored.version === this.stored.version) return this.inConflict && this.settled(this.stored);
      if (stored.version === "absent") {
        this.settled({ ...this.stored, version: stored.version });
        return notify("deleted", `${this.name} was deleted or moved. It is saved again when you edit it.`);
      }
      const isNews = stored.text !== this.stored.text;
      this.stored = stored;
      if (isNews) this.editor.replace(stored.text);
      this.settled(stored);
      if (isNews) notify("changed", `${this.name} was changed by another program or tab, and is shown as it now is.`);
    });
  }

  // The editor goes on to another file. What cannot be saved stays as a draft.
  close() {
    const text = this.editor.text();
    this.editor = { text: () => text };
    this.isClosed = true;
    for (const topic of ["conflict", "changed", "deleted", "server"]) withdraw(topic);
    return this.later.now();
  }
}
