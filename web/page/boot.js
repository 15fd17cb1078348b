// A plain script, so that it runs even where modules do not load, as on a page that was opened from the disk.

import("./main.js").catch((/** @type {unknown} */ error) => {
  const advice =
    location.protocol === "file:" ? "It must come from a web server, and not from a folder." : String(error);
  document.querySelector("progress")?.remove();
  document.querySelector("#status")?.replaceChildren(`Topple could not start. ${advice}`);
});
