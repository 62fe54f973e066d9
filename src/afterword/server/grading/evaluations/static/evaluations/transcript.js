// The conversation page opens at its evidence, follows links to messages, and keeps its place when it is updated.
import { highlight, message, reveal, scrollingPane, scrollTo } from "./messages.js";

const pane = () => document.getElementById("pane");
const isBeside = () => Boolean(scrollingPane(pane()));

async function follow(hash) {
  const target = await reveal(hash.slice(1));
  if (!target?.closest(".transcript")) return;
  highlight(target);
  scrollTo(target);
}

async function showEvidence() {
  const found = pane().dataset.evidence && (await reveal(`message-${pane().dataset.evidence}`));
  if (found) scrollTo(found.querySelector("mark.failed") ?? found);
}

on("click", "a.quote", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.hash !== location.hash) history.pushState(history.state, "", link.hash);
  follow(link.hash);
});
addEventListener("hashchange", () => follow(location.hash));

// After Back, a reload or a change made on this page, a phone stays where it was.
const isArriving =
  performance.getEntriesByType("navigation")[0]?.type === "navigate" && document.referrer.split("#")[0] !== location.href;
if (location.hash) follow(location.hash);
else if (isBeside() || isArriving) showEvidence();

// A label or a new result replaces the whole live part.
let before;
on("htmx:beforeSwap", "#live", (live, { detail }) => {
  if (detail.target !== live) return;
  const top = pane().getBoundingClientRect().top;
  const reading = [...pane().querySelectorAll("li[id^=message-]")].find((li) => li.getBoundingClientRect().bottom > top);
  before = {
    open: [...live.querySelectorAll("details[id][open]")].map((fold) => fold.id),
    index: reading?.id.split("-")[1],
    offset: reading?.getBoundingClientRect().top - top,
    isUntouched: !pane().scrollTop && !pane().dataset.evidence,
  };
});
// This listens in the capture phase, so that folds are open again before labelling.js looks into them.
document.addEventListener("htmx:afterSwap", async ({ target }) => {
  if (target.id !== "live" || !before) return;
  const { open, index, offset, isUntouched } = before;
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  if (!isBeside()) return;
  if (isUntouched) return showEvidence();
  const reading = index && (await message(index));
  if (reading) pane().scrollTop += reading.getBoundingClientRect().top - pane().getBoundingClientRect().top - offset;
}, true);
