// Finds a place in a transcript, though it may be folded or not loaded yet. The page and the preview share it.

const find = (id) => document.getElementById(id);

// Return the element of a message, after loading it if it lies in a gap.
export async function message(index) {
  const gap = [...document.querySelectorAll(".gap")].find(({ dataset }) => dataset.first <= +index && +index < dataset.end);
  if (gap) {
    const address = gap.querySelector("[hx-get]").getAttribute("hx-get").replace(/\d+$/, index);
    await htmx.ajax("GET", address, { source: gap, target: gap, swap: "outerHTML" });
  }
  return find(`message-${index}`);
}

// Unfold and return the element with this id, which is that of a message or of a quote.
export async function reveal(id) {
  const link = document.querySelector(`a[href="#${CSS.escape(id)}"][data-message]`);
  const index = id.match(/^message-(\d+)$/)?.[1] ?? link?.dataset.message;
  const whole = index && (await message(index));
  const target = find(id) ?? whole;
  const fold = target?.closest("details") ?? (target === whole && !whole?.querySelector(".bubble") && whole?.querySelector("details"));
  if (fold) fold.open = true;
  return target;
}

export function highlight(target) {
  document.querySelector(".found")?.classList.remove("found");
  target.classList.add("found");
}

// Return the pane around an element if it scrolls by itself. On a phone it does not.
export function scrollingPane(element) {
  const pane = element.closest(".pane");
  return pane && getComputedStyle(pane).overflowY !== "visible" ? pane : null;
}

// Bring an element into view, by scrolling its pane, and the page only if that is not enough.
export function scrollTo(target) {
  for (const scroller of [scrollingPane(target), window].filter(Boolean)) {
    const box = scroller.getBoundingClientRect?.() ?? { top: 0, bottom: innerHeight };
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    const at = target.getBoundingClientRect().top;
    if (at < top + 40 || at > bottom - 60) scroller.scrollBy({ top: at - top - Math.max(bottom - top, 200) / 3, behavior: "instant" });
  }
}

// Earlier messages appear above the one that was being read, which must stay where it is.
let held;
on("htmx:beforeSwap", ".gap", (gap) => {
  const next = gap.nextElementSibling;
  const isAsked = gap.contains(document.activeElement) && document.activeElement.matches("button");
  const isEarlier = next && !gap.querySelector("[hx-get]").getAttribute("hx-get").endsWith(`at=${gap.dataset.first}`);
  held = isAsked && { first: gap.dataset.first, next: isEarlier && next, top: next?.getBoundingClientRect().top };
});
document.addEventListener("htmx:afterSwap", () => {
  if (!held) return;
  const { first, next, top } = held;
  held = null;
  const reading = next || find(`message-${first}`);
  if (next) (scrollingPane(next) ?? window).scrollBy({ top: next.getBoundingClientRect().top - top, behavior: "instant" });
  reading?.setAttribute("tabindex", "-1");
  reading?.focus({ preventScroll: true });
});
