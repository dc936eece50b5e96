// The take that has not been posted yet, kept in the browser so that it survives a reload or a failed upload.
import { BASE } from "./site.js";

let opening;

function open() {
  return (opening ??= new Promise((resolve, reject) => {
    const request = indexedDB.open(`whistle${BASE}`, 1);
    request.onupgradeneeded = () => request.result.createObjectStore("draft");
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  }));
}

async function transact(mode, work) {
  const transaction = (await open()).transaction("draft", mode);
  const request = work(transaction.objectStore("draft"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

const account = () => document.body.dataset.account;
// A save that is still reading its file must not bring one of these back.
const dropped = new Set();
let releaseHeld = () => {};

/** Makes a draft this tab's alone, if no other has it. Plain HTTP has no locks, so there any tab may take it up. */
export function hold(draft) {
  dropped.delete(draft.key);
  if (!navigator.locks) return true;
  return new Promise((settle) => {
    const keep = () => {
      releaseHeld();
      settle(true);
      return new Promise((release) => (releaseHeld = release));
    };
    // After a reload, the page before may take a moment to let go.
    const patience = new AbortController();
    setTimeout(() => patience.abort(), 1000);
    navigator.locks.request(draft.key, { signal: patience.signal }, keep).catch(() => settle(false));
  });
}

/** As plain bytes, since WebKit's private tabs cannot store a file. */
export async function saveDraft({ file, ...rest }) {
  const stored = { ...rest, bytes: await file.arrayBuffer(), name: file.name, type: file.type, account: account() };
  if (!dropped.has(rest.key)) await transact("readwrite", (store) => store.put(stored, rest.key));
}

export function dropDraft(draft) {
  releaseHeld();
  dropped.add(draft.key);
  return transact("readwrite", (store) => store.delete(draft.key));
}

/** The newest that no other tab has open, and that was not made under someone else's login. */
export async function latestDraft() {
  for (const { bytes, name, type, ...draft } of (await transact("readonly", (store) => store.getAll())).reverse()) {
    // An earlier version stored the file itself.
    draft.file ??= name ? new File([bytes], name, { type }) : new Blob([bytes], { type });
    if ((!draft.account || draft.account === account()) && (await hold(draft))) return draft;
  }
  return null;
}

/** Keys sort by time. They also go to the server, which then posts a take once however often it is sent. */
export function newKey() {
  return `${Date.now()}-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;
}
