// Only the transcript scrolls, so the question and its answers never move out of sight.
let before = {};

function showEvidence() {
  const reading = document.getElementById("reading");
  const mark = reading?.querySelector("mark");
  if (mark) {
    mark.closest("details")?.setAttribute("open", "");
    const offset = mark.getBoundingClientRect().top - reading.getBoundingClientRect().top;
    reading.scrollTop += offset - reading.clientHeight / 3;
  } else if (reading && reading.dataset.conversation === before.conversation) {
    reading.scrollTop = before.scrollTop;
  }
}

document.addEventListener("htmx:beforeSwap", () => {
  const reading = document.getElementById("reading");
  before = { conversation: reading?.dataset.conversation, scrollTop: reading?.scrollTop };
});
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.closest("#reading")) return; // More of a long transcript was loaded.
  showEvidence();
  document.getElementById("rule")?.focus({ preventScroll: true });
});
showEvidence();

document.addEventListener("keydown", (event) => {
  const note = document.getElementById("note");
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === note) {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault(); // Enter would press the form's first button.
    document.getElementById("rule").focus();
  } else if (note && event.key === "w") {
    event.preventDefault();
    note.focus();
  } else if (["ArrowDown", "ArrowUp"].includes(event.key) && note) {
    event.preventDefault();
    document.getElementById("reading").scrollBy(0, event.key === "ArrowDown" ? 120 : -120);
  }
});
