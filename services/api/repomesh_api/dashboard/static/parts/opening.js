// Collapsed groups in a picture: a click opens one, and pages through it.
import { changed } from "../address.js";
import { h } from "../shared/dom.js";

export const CLOSED = { open: null, offset: null };

export function opening(picture, box) {
  if (box.shape === "group") return { open: box.name, offset: null };
  return box.shape === "more" && { open: box.group, offset: picture.next };
}

export function collapseLink({ open }, alsoReset) {
  return open && h("a", { href: changed({ ...alsoReset, ...CLOSED }) }, `Collapse ${open}`);
}
