// Keep the reader's place while a page is drawn again: focus, scrolling, and what was unfolded.

const FOCUSABLE = "a, button, input, select, summary, svg[tabindex]";

// Long lists that the reader has extended in this view, by name.
export const extended = new Map();
addEventListener("hashchange", () => extended.clear());

const nameOf = (element) =>
  [
    element.closest("[data-key]")?.dataset.key,
    element.tagName,
    element.getAttribute("aria-label") ?? element.textContent,
  ].join();

export function keepingPlace(main, { isSamePage, isSameView }, redraw) {
  const focused = document.activeElement?.matches(FOCUSABLE) && nameOf(document.activeElement);
  const unfolded = new Set([...main.querySelectorAll("details[open] > summary")].map(nameOf));
  const scrolled = [main.scrollTop, main.querySelector("aside")?.scrollTop];
  redraw();
  for (const summary of isSameView ? main.querySelectorAll("summary") : []) {
    summary.parentElement.open = unfolded.has(nameOf(summary));
  }
  const same =
    isSamePage &&
    [...document.querySelectorAll(FOCUSABLE)].find((each) => nameOf(each) === focused);
  (same || main.querySelector("[data-start]") || main).focus({ preventScroll: true });
  main.scrollTop = isSameView ? scrolled[0] : 0;
  if (isSameView) main.querySelector("aside")?.scrollTo(0, scrolled[1]);
}
