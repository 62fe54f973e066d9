// A key that is held down would label result after result, unread.
document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key.length === 1) event.stopPropagation();
}, true);

// On the detail page, the keys answer the criterion that has the focus, or else the first without a label.
function aimAt(check) {
  document.querySelector(".aimed")?.classList.remove("aimed");
  check?.classList.add("aimed");
  for (const button of document.querySelectorAll("[data-key]")) {
    button.ariaKeyShortcuts = check?.contains(button) ? button.dataset.key : null;
  }
}

function aimAtTheNext(after) {
  const checks = [...document.querySelectorAll("[data-check]")].filter((check) => !check.closest("details:not([open])"));
  const later = checks.slice(checks.findIndex((check) => check.id === after) + 1);
  aimAt([...later, ...checks].find((check) => check.querySelector("[data-key]")));
}

let answered;
document.addEventListener("htmx:beforeRequest", ({ target }) => {
  const check = target.closest("[data-check]");
  if (check) answered = check.id;
});
document.addEventListener("htmx:afterSwap", () => {
  const check = answered && document.getElementById(answered);
  answered = null;
  if (check?.querySelector("[data-key]")) aimAt(check);
  else aimAtTheNext(check?.id);
  if (!check) return;
  const undo = check.querySelector("[name=remove]");
  if (undo) undo.ariaKeyShortcuts = "u";
  (document.querySelector(".aimed") ?? check).focus();
});
for (const type of ["focusin", "click"]) {
  document.addEventListener(type, ({ target }) => {
    // Aiming moves the buttons, so it waits until a pressed mouse button is released, or the click would miss.
    if (type === "focusin" && !target.matches(":focus-visible")) return;
    const check = target.closest?.("[data-check]");
    if (check?.querySelector("[data-key]")) aimAt(check);
  });
}
// Opening the passed criteria gives the keys something to answer, and closing them must take it away.
document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".folded") && !document.querySelector(".aimed")?.checkVisibility()) aimAtTheNext();
}, true);
aimAtTheNext();
