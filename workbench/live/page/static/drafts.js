// Text that is not in its file yet, kept in the browser's store. Each open file of each tab has its own draft.

const tab = sessionStorage.getItem("tab") ?? crypto.randomUUID();
sessionStorage.setItem("tab", tab);

// Those of this tab first, and then the newest.
export function draftsIn(folder) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith("draft "));
  const drafts = keys.map((key) => ({ ...JSON.parse(localStorage.getItem(key)), key }));
  return drafts.filter((draft) => draft.folder === folder).sort((a, b) => (b.tab === tab) - (a.tab === tab) || b.time - a.time);
}

// False if the store is full.
export function keep(key, draft) {
  try {
    localStorage.setItem(key, JSON.stringify({ ...draft, tab, time: Date.now() }));
    return true;
  } catch {
    return false;
  }
}

export const newKey = () => `draft ${crypto.randomUUID()}`;
export const drop = (key) => localStorage.removeItem(key);
