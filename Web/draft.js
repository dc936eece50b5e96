// The take that has not been posted yet, kept in the browser so that it survives a reload or a failed upload.

let opening;

function open() {
  return (opening ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("whistle", 1);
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

/** Each take has its own entry, so two tabs never overwrite each other's. */
export const saveDraft = (draft) => transact("readwrite", (store) => store.put(draft, draft.key));
export const dropDraft = (draft) => transact("readwrite", (store) => store.delete(draft.key));

export async function latestDraft() {
  return (await transact("readonly", (store) => store.getAll())).at(-1);
}

/** Keys sort by time. They also go to the server, which then posts a take once however often it is sent. */
export function newKey() {
  return `${Date.now()}-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;
}
