// The side preview of a list. The address ends in #preview-ID, so Back and a reload bring it back, while saved
// views, exports and the live refresh never see it. A narrow screen has no room, and a row opens its page.
import { highlight, reveal, scrollTo } from "./messages.js";

const panel = document.getElementById("preview");
const hasRoom = matchMedia("(min-width: 1000px)");
const rows = () => [...document.querySelectorAll(".conversations .stretched")];
const idOf = (link) => link.id.replace("row-", "");
const wantedId = () => location.hash.match(/^#preview-(\d+)$/)?.[1];
const rowOf = (id) => document.getElementById(`row-${id}`);
const stateOf = (id) => ["grade", "notes"].map((cell) => rowOf(id)?.closest("tr").querySelector(`.${cell}`).textContent).join();

let request;
let shownState;
async function load(id) {
  request?.abort();
  const { signal } = (request = new AbortController());
  const query = new URLSearchParams(location.search);
  query.delete("cursor");
  if (location.pathname.endsWith("/chats")) query.set("list", "chats");
  shownState = stateOf(id);
  try {
    const response = await fetch(`${panel.dataset.path}${id}/preview?${query}`, { signal });
    if (response.redirected) return location.reload(); // The login has ended.
    if (!response.ok) return fail(response.status === 404 ? "This conversation no longer exists." : "The preview could not be loaded.");
    panel.innerHTML = await response.text();
  } catch {
    return signal.aborted || fail("The server cannot be reached.");
  }
  htmx.process(panel);
  panel.removeAttribute("aria-busy");
}

function fail(text) {
  go(null);
  panel.parentElement.querySelector("#preview-problem")?.remove();
  const notice = Object.assign(document.createElement("p"), { id: "preview-problem", className: "notice error", role: "alert", textContent: text });
  document.getElementById("live").before(notice);
}

function markRow() {
  for (const link of rows()) link.closest("tr").ariaCurrent = !panel.hidden && idOf(link) === wantedId() ? "true" : null;
}

function show() {
  const id = hasRoom.matches && wantedId();
  panel.hidden = !id;
  markRow();
  if (!id) {
    request?.abort();
    return panel.replaceChildren();
  }
  document.getElementById("preview-problem")?.remove();
  panel.setAttribute("aria-busy", "true");
  load(id);
}

function go(id) {
  history.replaceState(history.state, "", id ? `#preview-${id}` : location.pathname + location.search);
  show();
}

function close() {
  const link = rowOf(wantedId());
  go(null);
  link?.focus();
}

on("click", ".conversations .stretched", (link, event) => {
  const opensPage = event.ctrlKey || event.metaKey || event.shiftKey || !hasRoom.matches || idOf(link) === wantedId();
  if (opensPage) return;
  event.preventDefault();
  clicked = link;
  go(idOf(link));
});
// The preview moves the rows, so the second half of a double click may land anywhere. It opens the first's row.
let clicked;
document.addEventListener("click", (event) => {
  if (event.detail > 1 && clicked) {
    event.preventDefault();
    event.stopImmediatePropagation();
    location.assign(clicked.href);
  }
  clicked = null;
}, true);
on("click", "[data-close-preview]", close);
// Links to quotes and claims must not take the preview out of the address.
on("click", "#preview a[href^='#']", async (link, event) => {
  event.preventDefault();
  const target = await reveal(link.hash.slice(1));
  if (!target) return;
  highlight(target);
  scrollTo(target);
});

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input:not([type=checkbox]), select, textarea");
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping || document.querySelector(":popover-open, dialog[open]")) return;
  if (event.key === "Escape" && !panel.hidden) close();
  const step = { j: 1, k: -1 }[event.key];
  if (!step) return;
  const all = rows();
  const current = all.indexOf(panel.hidden ? document.activeElement : rowOf(wantedId()));
  const link = all[current < 0 ? 0 : current + step];
  link?.focus();
  if (link && hasRoom.matches) go(idOf(link));
});

// The live refresh replaces the rows. If it changed what the chosen row says, the preview is out of date too.
on("htmx:afterSwap", "#live", () => {
  markRow();
  if (!panel.hidden && rowOf(wantedId()) && stateOf(wantedId()) !== shownState) load(wantedId());
});
addEventListener("hashchange", show);
hasRoom.addEventListener("change", show);
show();
if (!panel.hidden) rowOf(wantedId())?.focus();
