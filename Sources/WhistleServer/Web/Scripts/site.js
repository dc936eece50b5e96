// @ts-check
// Where the site is, which may be under a path. Addresses that come from the markup are there already.

/** Empty at the root. This script is two folders below it. */
export const BASE = new URL("../..", import.meta.url).pathname.slice(0, -1);

/** @param {string} path From the site's own root. */
export const onSite = (path) => BASE + path;
