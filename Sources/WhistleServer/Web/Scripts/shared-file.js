// @ts-check
// A file that another app has shared with the installed site.
import { onSite } from "./site.js";

/** Only a page on HTTPS has service workers, and only such a page can be installed. */
export function acceptSharedFiles() {
  navigator.serviceWorker?.register(onSite("/shared-file/worker.js")).catch((error) => {
    console.warn("Other apps cannot share files with this site:", error);
  });
}

/**
 * It is handed over once, and is then no longer kept.
 * @returns {Promise<File | null>} Null if none has arrived.
 */
export async function takeSharedFile() {
  history.replaceState(null, "", location.pathname);
  const kept = await window.caches?.match(onSite("/shared-file/last"));
  if (!kept) return null;
  const contents = await kept.blob();
  await caches.delete("shared");
  return new File([contents], decodeURIComponent(kept.headers.get("File-Name") ?? ""), { type: contents.type });
}
