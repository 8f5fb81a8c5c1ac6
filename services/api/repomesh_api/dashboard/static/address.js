// Every view is `#/PAGE?FIELDS`.
import { queryOf } from "./api.js";

export const addressOf = (page, fields) => `#/${page}${queryOf(fields)}`;

export function here() {
  const [, page, query] = location.hash.match(/^#\/([^?]*)(.*)/) ?? [];
  return { page: page || "map", fields: Object.fromEntries(new URLSearchParams(query)) };
}

// This view, with some fields changed. A null removes one.
export function changed(fields) {
  return addressOf(here().page, { ...here().fields, ...fields });
}

export function go(address) {
  location.hash = address;
}

// Ask for the view to be drawn again from fresh data.
export function refresh() {
  dispatchEvent(new Event("refresh"));
}
