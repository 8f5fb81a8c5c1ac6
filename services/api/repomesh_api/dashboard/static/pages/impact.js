import { addressOf, changed, go } from "../address.js";
import { get } from "../api.js";
import {
  card,
  code,
  columns,
  empty,
  gapCard,
  heading,
  joined,
  list,
  muted,
  page,
  place,
  repoLink,
  row,
  table,
  tag,
} from "../parts/blocks.js";
import { combobox } from "../parts/combobox.js";
import { collapseLink, opening } from "../parts/opening.js";
import { session } from "../session.js";
import { counted, h } from "../shared/dom.js";
import { viewer } from "../shared/viewer.js";

const REPOS_NAMED = 6;
const LOW_PICTURE = 200;

async function complete(text) {
  const { data } = await get("/completions", { text: text.slice(0, 200) }).catch(() => ({
    data: [],
  }));
  return data.map((each) => ({
    value: each.target,
    label: each.name,
    note: each.sort === "repo" ? "repository" : `${each.sort} in ${each.repo}`,
  }));
}

export async function impactPage(fields) {
  const { target } = fields;
  const choose = (text) => go(addressOf("impact", { target: text }));
  const search = combobox({
    label: "A repository, symbol, route or topic",
    name: "target",
    value: target,
    "data-start": !target,
    wide: true,
    complete,
    choose,
  });
  const examples = joined(["billing", "parse_order", "GET /orders/{id}", "order.placed"].map(code));
  return page(
    heading("Impact", "What a change can break, and whom to tell."),
    row(
      search,
      h(
        "button",
        { class: "primary", onclick: () => choose(search.querySelector("input").value.trim()) },
        "Show impact",
      ),
    ),
    target
      ? await answer(fields).catch(explain)
      : empty("Name what you want to change", ["It is written like ", examples, "."]),
  );
}

// An ambiguous name is answered with its candidates, one to an indented line.
function explain(error) {
  if (![400, 404, 409].includes(error.status)) throw error;
  const [message, ...lines] = error.message.split("\n  ");
  const candidate = (target) =>
    /^and \d+ more$/.test(target)
      ? muted(target)
      : h("a", { href: addressOf("impact", { target }) }, target);
  return empty(lines.length ? "Which one?" : "Not found", message, lines.map(candidate));
}

async function answer(fields) {
  const { target, open, offset } = fields;
  const { impact, picture } = await get("/impact/picture", { target, open, offset });
  const { affected, gaps } = impact;
  if (!affected.length)
    return [
      empty("Nothing depends on it", `No scanned code reaches ${impact.target}.`),
      gapCard(gaps),
    ];
  const repos = [...new Set(affected.map((entry) => entry.repo))];
  const teams = [...Map.groupBy(repos, (repo) => session.repos.get(repo)?.team)];
  const owners = impact.notify
    .filter((each) => each.owner && !teams.some(([team]) => team === each.owner))
    .map((each) => [each.owner, each.repos]);
  const boxLink = (box) =>
    box.shape === "repo"
      ? addressOf("repo", { name: box.name })
      : !box.isSubject && changed(opening(picture, box));
  const frame = viewer(picture, { view: location.hash, inPage: true, unsure: "possible", boxLink });
  frame.classList.toggle("low", picture.height < LOW_PICTURE);
  return [
    row(
      h(
        "h2",
        { class: "grow" },
        `${impact.target} reaches ${counted(affected.length, "place")} in ${counted(repos.length, "repository", "repositories")}`,
      ),
      collapseLink(fields),
      session.repos.has(impact.target) &&
        h("a", { href: addressOf("order", { target: impact.target }) }, "Release order"),
    ),
    frame,
    columns(
      notifyCard("Teams to notify", teams),
      owners.length > 0 && notifyCard("Code owners", owners),
    ),
    card(
      { title: "Affected, nearest first", count: affected.length },
      table(["Hops", "Repository", "Where", "Uses", "Through"], affected, cells),
    ),
    gapCard(gaps),
  ];
}

function notifyCard(title, groups) {
  const item = ([name, repos]) =>
    row(
      h("strong", {}, name),
      h("span", {}, joined(repos.slice(0, REPOS_NAMED).map(repoLink))),
      repos.length > REPOS_NAMED && muted(`and ${counted(repos.length - REPOS_NAMED, "other")}`),
    );
  return card({ title, count: groups.length }, list(title, groups, item, null, 8));
}

function cells(entry) {
  const marks = [
    entry.possible && tag("possible", "warn"),
    entry.dismissed && tag("dismissed", "bad"),
    entry.scope !== "runtime" && tag(entry.scope),
  ];
  return [
    entry.depth,
    repoLink(entry.repo),
    [entry.symbol && h("div", { class: "name" }, entry.symbol), entry.path && place(entry)],
    row(
      tag(entry.via),
      entry.key && h("span", { class: "name" }, entry.key),
      entry.version && muted(entry.version),
      marks,
      entry.environments.map((name) => tag(name)),
    ),
    muted(entry.through.slice(1).reverse().join(" → ") || "directly"),
  ];
}
