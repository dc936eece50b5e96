// @ts-check
// A guest link's page.
import { enhancePlayer } from "./player.js";

enhancePlayer(document.querySelector("[data-player]"));
// So that the address bar holds the link to pass on.
history.replaceState(null, "", location.pathname);
