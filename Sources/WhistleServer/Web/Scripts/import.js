// Imports a chosen or dropped folder, a file at a time. The library's hashes say what is left to do.
import { element } from "./dom.js";
import { fetchJSON } from "./server.js";
import { onSite } from "./site.js";

const ENDS_IMPORT = [undefined, "unauthenticated", "forbidden", "quota_exceeded", "disk_full"];

/** Each as `{ file, path }`, where the path starts with the dropped folder's name. */
async function* filesUnder(entry) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) return yield { path, file: await new Promise((resolve) => entry.file(resolve, () => resolve(null))) };
  const reader = entry.createReader();
  // A reader gives only some of a folder's entries at a time.
  for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const child of some) yield* filesUnder(child);
  }
}

/** Nothing over plain HTTP, where browsers do not hash. The server then finds the duplicates as they arrive. */
async function sha256(file) {
  const digest = await file.arrayBuffer().then((bytes) => crypto.subtle?.digest("SHA-256", bytes), () => null);
  return digest && [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** As the clock was on the day in the file's name, or else when the file was saved. */
function utcOffset({ name, lastModified }) {
  const day = name.match(/((?:19|20)\d\d)\D?([01]\d)\D?([0-3]\d)/);
  return -(day ? new Date(day[1], day[2] - 1, day[3], 12) : new Date(lastModified)).getTimezoneOffset();
}

async function patiently(work) {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!["rate_limited", "busy"].includes(error.code) || tries > 30) throw error;
      await new Promise((resolve) => setTimeout(resolve, 3000));
    }
  }
}

async function upload({ file, path }, occasion) {
  const [folder, ...inner] = path.split("/");
  const fields = {
    importFolder: `/${inner.length ? folder : "Dropped files"}`,
    importPath: inner.join("/") || folder,
    fileName: file.name,
    modifiedAt: new Date(file.lastModified).toISOString(),
    utcOffset: utcOffset(file),
    identify: false,
    skipDuplicate: true,
    occasion,
  };
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  body.append("file", file);
  try {
    const { isDuplicate, warnings } = await patiently(() => fetchJSON(onSite("/api/v1/whistles"), { method: "POST", body }));
    return isDuplicate ? ["duplicate"] : ["imported", warnings.join(" ")];
  } catch (error) {
    if (ENDS_IMPORT.includes(error.code)) throw error;
    return [error.code === "no_sound_track" ? "skipped" : "failed", error.message];
  }
}

/** Resolves to an outcome, and a reason if it needs one. */
async function settle(item, verdict, { occasion, largest, everything }) {
  if (verdict.outOfReach) return ["needs you", verdict.reason];
  if (verdict.reason && !(everything && verdict.isLeftover)) return ["skipped", verdict.reason];
  if (item.file?.size > largest) return ["failed", `It is larger than this site’s limit of ${Math.round(largest / 1e6)} MB.`];
  const isReadable = item.file?.size && (await item.file.slice(0, 1).arrayBuffer().catch(() => null));
  if (!isReadable) return ["needs you", "It is empty or cannot be read. If it is kept in the cloud, download it, then import again."];
  const hash = await sha256(item.file);
  const [known] = hash ? await patiently(() => fetchJSON(onSite("/api/v1/bulk/find-recordings"), { method: "POST", body: JSON.stringify({ hashes: [hash] }) })) : [];
  if (known?.whistle && !known.isDamaged) return ["duplicate"];
  if (known?.wasDeleted && !known.whistle && !everything) return ["skipped", "You deleted it after an earlier import."];
  return upload(item, occasion);
}

export function setUpImport(panel, onChange) {
  const [picker, progress, status, alert, list] = ["[type=file]", "progress", "[role=status]", ".alert", "ul"].map((selector) =>
    panel.querySelector(selector),
  );

  async function importAll(items) {
    const counts = { imported: 0, duplicate: 0, skipped: 0, failed: 0 };
    const run = { occasion: `page ${Date.now()}`, largest: Number(panel.dataset.largest), everything: panel.querySelector("[data-everything]").checked };
    items.sort((left, right) => left.path.localeCompare(right.path, "en", { numeric: true }));
    Object.assign(progress, { max: items.length, value: 0 });
    for (let first = 0; first < items.length; first += 200) {
      const batch = items.slice(first, first + 200);
      const body = new URLSearchParams(batch.map(({ path }) => ["path", path]));
      for (const [index, verdict] of (await patiently(() => fetchJSON(onSite("/mine/import"), { method: "POST", body }))).entries()) {
        const [outcome, reason = ""] = await settle(batch[index], verdict, run);
        counts[outcome] = (counts[outcome] ?? 0) + 1;
        const row = element("li", {}, element("strong", {}, outcome), " ", element("bdi", {}, batch[index].path), " ", element("small", {}, reason));
        // Those that need attention go where they are seen.
        list[["failed", "needs you"].includes(outcome) ? "prepend" : "append"](row);
        progress.value += 1;
        status.textContent = `${progress.value} of ${items.length} files: ${Object.entries(counts).map(([name, count]) => `${count} ${name}`).join(", ")}.`;
      }
    }
  }

  async function start(gather) {
    if (!progress.hidden) return;
    [panel.open, progress.hidden, list.hidden, alert.textContent, status.textContent] = [true, false, false, "", "Looking for files…"];
    list.replaceChildren();
    window.onbeforeunload = (event) => event.preventDefault();
    try {
      await importAll(await gather());
      await onChange();
    } catch (error) {
      alert.textContent = `The import stopped. ${error.message} Import the folder again to carry on.`;
    }
    [progress.hidden, picker.value, window.onbeforeunload] = [true, "", null];
  }

  picker.onchange = () => start(() => [...picker.files].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    // Taken at once, since a drop's items do not outlive its event.
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (!entries.length) return;
    start(async () => {
      const items = [];
      for (const entry of entries) for await (const item of filesUnder(entry)) items.push(item);
      return items;
    });
  });
}
