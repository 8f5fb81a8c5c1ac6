// The pieces that pages are made of.
import { addressOf, changed, go } from "../address.js";
import { session } from "../session.js";
import { counted, h } from "../shared/dom.js";
import { extended } from "./place.js";

export const page = (...children) => h("div", { class: "page" }, children);
export const row = (...children) => h("div", { class: "row" }, children);
export const columns = (...children) => h("div", { class: "columns" }, children);
export const muted = (...children) => h("span", { class: "muted" }, children);
export const tag = (text, hue) => h("span", { class: ["tag", hue] }, text);
export const code = (text) => h("code", {}, text);
export const actions = (...buttons) => h("div", { class: "actions" }, buttons);
export const linkButton = (label, href) => h("a", { class: "button", href }, label);
export const repoLink = (name) =>
  h("a", { class: "name", href: addressOf("repo", { name }) }, name);
export const joined = (items) => items.flatMap((item, at) => (at ? [", ", item] : [item]));

export function heading(title, explanation, ...controls) {
  return row(
    h(
      "div",
      { class: "grow" },
      h("h1", {}, title),
      explanation && h("p", { class: "muted" }, explanation),
    ),
    controls,
  );
}

export function card({ title, count, unit, controls }, ...children) {
  const head = h(
    "h2",
    { class: "grow" },
    title,
    count > 0 && [" ", muted(unit ? counted(count, unit) : count.toLocaleString("en"))],
  );
  return h(
    "section",
    { class: "card", "aria-label": title, "data-key": title },
    row(head, controls),
    children,
  );
}

export function empty(title, text, ...rest) {
  return h("div", { class: "empty" }, h("h2", {}, title), h("p", { class: "muted" }, text), rest);
}

// A long list shows its start, and grows on request. `wrap` gets the items that show.
export function growing(name, items, step, wrap) {
  const holder = h("div", { class: "stack" });
  const show = () => {
    const count = extended.get(name) ?? step;
    const grow = () => {
      extended.set(name, count + Math.max(step, 200));
      show();
      holder.closest("main").focus({ preventScroll: true });
    };
    holder.replaceChildren(wrap(items.slice(0, count)));
    if (items.length <= count) return;
    holder.append(
      row(
        h(
          "button",
          { class: "plain", onclick: grow },
          `Show more (${counted(items.length - count, "other")})`,
        ),
      ),
    );
  };
  show();
  return holder;
}

export function list(name, items, itemOf, whenEmpty, step = 12) {
  if (!items.length) return muted(whenEmpty);
  return growing(name, items, step, (shown) =>
    h(
      "ul",
      { class: "items" },
      shown.map((item) => h("li", {}, itemOf(item))),
    ),
  );
}

export function table(headings, items, cellsOf, whenEmpty, step = 50) {
  if (!items.length) return muted(whenEmpty);
  const line = (cell, cells) =>
    h(
      "tr",
      {},
      cells.map((content) => h(cell, {}, content)),
    );
  return growing(headings.join(), items, step, (shown) =>
    h(
      "table",
      {},
      h("thead", {}, line("th", headings)),
      h(
        "tbody",
        {},
        shown.map((item) => line("td", cellsOf(item))),
      ),
    ),
  );
}

// For what the server hands out a page at a time. `field` holds the offset in the address.
export function pager(field, offset, next) {
  return (
    (offset || next) &&
    row(
      offset && h("a", { href: changed({ [field]: null }) }, "« First page"),
      next && h("a", { href: changed({ [field]: next }) }, "Next page »"),
    )
  );
}

export function filter(label, field, chosen, choices, alsoReset = {}) {
  const onchange = ({ target }) => go(changed({ ...alsoReset, [field]: target.value }));
  const options = choices.map((value) => h("option", { value, selected: value === chosen }, value));
  return h(
    "select",
    { "aria-label": `Filter by ${field}`, onchange },
    new Option(label, ""),
    options,
  );
}

// A line of a file, as a link to the git host where the repository has one.
export function place({ repo, path, line }) {
  const text = line ? `${path}:${line}` : path;
  const href = session.repos
    .get(repo)
    ?.lineUrl?.replaceAll("{line}", line ?? 1)
    .replace("{path}", path.split("/").map(encodeURIComponent).join("/"));
  return h(
    "span",
    { class: "place" },
    href ? h("a", { href, target: "_blank", rel: "noreferrer" }, text) : text,
  );
}

export function when(moment) {
  const minutes = Math.round((new Date(moment) - Date.now()) / 60000);
  const [unit, size] = [
    ["day", 1440],
    ["hour", 60],
  ].find(([, each]) => Math.abs(minutes) >= each) ?? ["minute", 1];
  const text = minutes
    ? new Intl.RelativeTimeFormat("en").format(Math.round(minutes / size), unit)
    : "just now";
  return h("time", { datetime: moment, title: new Date(moment).toLocaleString() }, text);
}

export function scanState(repo) {
  if (repo.state !== "active") return tag(repo.state);
  if (repo.failure) return tag("scan failed", "bad");
  return repo.scannedAt ? when(repo.scannedAt) : tag("not scanned yet", "warn");
}

export function gapList(name, gaps, whenEmpty) {
  const item = (gap) => [
    row(tag(gap.kind, "warn"), gap.repo && repoLink(gap.repo), gap.path && place(gap)),
    h(
      "div",
      {},
      gap.message,
      gap.candidates.length > 0 && [". Candidates: ", joined(gap.candidates.map(repoLink))],
    ),
  ];
  return list(name, gaps, item, whenEmpty, 6);
}

export function gapCard(gaps) {
  const title = "What this answer may miss";
  return gaps.length > 0 && card({ title, count: gaps.length }, gapList(title, gaps));
}
