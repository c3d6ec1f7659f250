// Keeping a file and the editor's text in step. Until the server has it, the browser keeps the text too.

import { Unreachable, ask, byId, delayed, element, notify, withdraw } from "./api.js";

const isBundled = (name) => /^(?:example|library):/.test(name);

export class Saver {
  // `editor` has `text()`, `replace(text)` and `renamed(name)`.
  constructor(folder, name, stored, editor) {
    Object.assign(this, { folder, name, stored, editor });
    this.tab = sessionStorage.getItem("tab") ?? crypto.randomUUID();
    sessionStorage.setItem("tab", this.tab);
    this.turn = Promise.resolve();
    this.later = delayed(400, () => this.inTurn(() => this.save()));
  }

  get prefix() {
    return JSON.stringify([this.folder, this.name]);
  }

  get isSaved() {
    return this.editor.text() === this.stored.text;
  }

  // Text that an earlier page could not save. It counts as typed over the version that it started from.
  recover() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    const key = keys.find((one) => one === this.prefix + this.tab) ?? keys[0];
    const draft = key && JSON.parse(localStorage.getItem(key));
    if (draft && draft.text !== this.stored.text) {
      if (draft.version !== this.stored.version) this.stored = { text: null, version: draft.version };
      this.editor.replace(draft.text);
    }
    if (key && key !== this.prefix + this.tab) localStorage.removeItem(key);
    this.report();
  }

  edited() {
    this.report();
    this.later();
  }

  report(trouble = "") {
    this.isKept = true;
    try {
      if (this.isSaved) localStorage.removeItem(this.prefix + this.tab);
      else localStorage.setItem(this.prefix + this.tab, JSON.stringify({ text: this.editor.text(), version: this.stored.version }));
    } catch {
      this.isKept = this.isSaved;  // the browser's store is full, so leaving the page asks first
    }
    if (this.isClosed) return;
    const resting = isBundled(this.name) ? "Type to work on a copy" : "Saved";
    byId("saved").textContent = trouble || (this.isSaved ? resting : "Saving …");
  }

  inTurn(work) {
    this.turn = this.turn.then(work).catch((fault) => this.failed(fault));
    return this.turn;
  }

  failed(fault) {
    const isAway = fault instanceof Unreachable;
    this.report(this.isSaved ? "" : "Not saved");
    const kept = this.isSaved ? "Your work is saved." : "This browser keeps your text until it can be saved.";
    const advice = isAway ? " Run workbench edit again, and open the address that it prints." : "";
    const text = `${isAway ? "" : "The file cannot be kept up to date: "}${fault.message} ${kept}${advice}`;
    if (byId("notice").firstChild?.textContent !== text || byId("notice").hidden) {
      notify("server", text, { "Download the text": () => this.download() });
    }
  }

  download() {
    const href = URL.createObjectURL(new Blob([this.editor.text()], { type: "text/plain" }));
    element("a", { href, download: this.name.split(/[/:]/).pop() }).click();
  }

  async save(overrule = false) {
    const text = this.editor.text();
    if (this.isSaved || (this.inConflict && !overrule)) return this.report(this.inConflict ? "Not saved" : "");
    if (isBundled(this.name)) return this.saveAs(`my_${this.name.replace(/^\w+:[\d_]*/, "")}`);
    const answer = await ask("save", { name: this.name, text, version: this.stored.version, overrule });
    if (answer.conflict) return this.conflict();
    this.settled({ text, version: answer.version });
  }

  async saveAs(wanted) {
    const text = this.editor.text();
    const { name, version } = await ask("create", { name: wanted, text });
    localStorage.removeItem(this.prefix + this.tab);
    this.name = name;
    this.settled({ text, version });
    if (!this.isClosed) this.editor.renamed(name);
  }

  settled(stored) {
    this.stored = stored;
    this.inConflict = false;
    withdraw("server");
    withdraw("conflict");
    this.report();
  }

  conflict() {
    this.inConflict = true;
    this.report("Not saved");
    if (this.isClosed || byId("notice").dataset.topic === "conflict") return;
    notify("conflict", `${this.name} was changed by another program or tab, and you have changes too.`, {
      "Save mine as a copy": () => this.inTurn(() => this.saveAs(this.name)),
      "Save mine, and keep the other as a backup": () => this.inTurn(() => this.save(true)),
    });
  }

  // Take up a change from elsewhere, or try again to save.
  watch() {
    return this.inTurn(async () => {
      if (this.inConflict) return this.conflict();
      if (!this.isSaved) return this.save();
      const stored = await ask("open", { name: this.name, known: this.stored.version });
      withdraw("server");
      if (stored.version === this.stored.version || !this.isSaved || this.isClosed) return;
      if (stored.version === "absent") {
        // The text stays here, and the next edit writes the file anew.
        this.stored = { ...this.stored, version: stored.version };
        return notify("changed", `${this.name} was deleted or moved. It is saved again when you edit it.`);
      }
      this.stored = stored;
      this.editor.replace(stored.text);
      notify("changed", `${this.name} was changed by another program or tab, and is shown as it now is.`);
    });
  }

  close() {
    const text = this.editor.text();
    this.editor = { text: () => text };  // the editor goes on to another file
    this.isClosed = true;
    this.later.now();
    withdraw("conflict");
    withdraw("changed");
  }
}
