// The Filter and Columns menus, whose content the server sends when they open.

document.addEventListener("beforetoggle", ({ target: menu, newState }) => {
  if (!menu.matches(".menu-panel") || newState !== "open") return;
  const button = document.querySelector(`[popovertarget="${menu.id}"]`).getBoundingClientRect();
  const width = Math.min(300, innerWidth - 28);
  menu.style.left = `${Math.max(14, Math.min(button.left, innerWidth - width - 14))}px`;
  menu.style.top = `${button.bottom + 4}px`;
  menu.style.maxHeight = `${Math.max(innerHeight - button.bottom - 18, 160)}px`;
  menu.replaceChildren();
  htmx.trigger(menu, "opened");
}, true);

const controls = (menu) =>
  [...menu.querySelectorAll("a, button:not(.back), select, input:not([type=hidden])")].filter((c) => c.checkVisibility());

on("htmx:afterSwap", ".menu-panel", (menu) => controls(menu)[0]?.focus());

// The second half of a double click would land on a choice of the menu that the first half opened.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest(".options")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}, true);

on("input", "[data-narrow]", (box) => {
  const menu = box.closest(".menu-panel");
  for (const option of menu.querySelectorAll(".options > :is(a, button)")) {
    option.hidden = !option.textContent.toLowerCase().includes(box.value.trim().toLowerCase());
  }
});

on("keydown", ".menu-panel", (menu, event) => {
  if (!event.target.matches("[data-narrow], .options > *")) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const all = controls(menu);
  if (step) all[all.indexOf(event.target) + step]?.focus();
  else if (event.key === "Enter" && event.target.matches("[data-narrow]")) menu.querySelector(".options > :is(a, button):not([hidden])")?.click();
  else return;
  event.preventDefault();
});

on("change", "[data-condition]", ({ elements: { test, value } }) => {
  value.hidden = value.disabled = ["present", "missing"].includes(test.value);
});

// Keep addresses short, and keep a search that was typed before a menu was used.
on("formdata", ".filters form", (form, { formData }) => {
  formData.set("search", document.querySelector("[role=search] [name=search]").value);
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  const columns = formData.getAll("column").filter((name) => name !== "none");
  if (columns.length) formData.delete("column");
  for (const name of columns) formData.append("column", name);
});

// The cross in the search box empties it, and the list must then follow.
on("search", "[role=search] [name=search]", (box) => {
  if (!box.value && box.defaultValue) box.form.requestSubmit();
});
