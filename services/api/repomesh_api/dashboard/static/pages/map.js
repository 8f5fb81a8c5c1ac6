import { addressOf, changed, go } from "../address.js";
import { get, path } from "../api.js";
import { code, empty, filter, linkButton, muted, pager, row } from "../parts/blocks.js";
import { combobox, matchingRepos } from "../parts/combobox.js";
import { edgeList, evidenceList } from "../parts/edges.js";
import { CLOSED, collapseLink, opening } from "../parts/opening.js";
import { session, teamNames } from "../session.js";
import { counted, h } from "../shared/dom.js";
import { KINDS } from "../shared/drawing.js";
import { viewer } from "../shared/viewer.js";

const NO_LINE = {
  dependent: null,
  target: null,
  dependentTeam: null,
  targetTeam: null,
  edges: null,
};
const RESET = { ...NO_LINE, ...CLOSED };

export async function mapPage(fields) {
  if (!session.repos.size) {
    return empty("No repositories yet", [
      "Run ",
      code("repomesh up FOLDER"),
      " on your checkouts, or ",
      code("repomesh onboard HOST/OWNER"),
      " for a git host.",
    ]);
  }
  const { focus, components, team, kind, status, open, offset } = fields;
  const asked = { focus, components, team, kind, status, open, offset };
  const [picture, surface] = await Promise.all([
    get("/map", asked),
    focus && get(path`/repositories/${focus}/surface`),
  ]);
  const isChosen = (...ends) =>
    Object.entries(lineFields(...ends, components)).every(
      ([name, value]) => (fields[name] ?? null) === value,
    );
  const map = picture.boxes.length
    ? viewer(picture, {
        view: JSON.stringify(asked),
        unsure: components ? "possible" : "proposed",
        boxLink: (box) => boxLink(picture, box),
        lineLink: (...ends) => changed({ ...lineFields(...ends, components), edges: null }),
        isChosen,
      })
    : empty(
        "No edges match",
        "Nothing is left with these filters.",
        h("a", { href: addressOf("map") }, "Show the whole map"),
      );
  const panel = components ? placesPanel(picture, isChosen) : await edgesPanel(fields);
  return [toolbar(fields, surface), h("div", { class: "stage" }, map, panel)];
}

function boxLink(picture, box) {
  if (box.isSubject) return addressOf("repo", { name: box.name });
  if (box.shape === "repo") return focusLink(box.name);
  return box.shape !== "component" && changed({ ...NO_LINE, ...opening(picture, box) });
}

const focusLink = (focus) => changed({ ...RESET, focus, components: null, team: null });

function lineFields(dependent, target, byName) {
  const end = (side, box) => {
    const team = !byName && { group: box.name, more: box.group }[box.shape];
    return { [side]: team ? null : box.name, [`${side}Team`]: team || null };
  };
  return { ...end("dependent", dependent), ...end("target", target) };
}

function toolbar(fields, surface) {
  const { focus, components } = fields;
  const title = focus
    ? [h("a", { href: focusLink(null) }, "Map"), muted("/"), h("h1", {}, focus)]
    : [h("h1", {}, "Map"), muted(counted(session.repos.size, "repository", "repositories"))];
  const choose = (text) =>
    go(
      focusLink(session.repos.has(text) || !text ? text : (matchingRepos(text)[0]?.value ?? text)),
    );
  return h(
    "div",
    { class: "row toolbar" },
    title,
    focus && [
      linkButton("Details", addressOf("repo", { name: focus })),
      linkButton("Impact", addressOf("impact", { target: focus })),
      surface.hasComponents &&
        linkButton(
          components ? "Close components" : "Open components",
          changed({ ...RESET, components: !components }),
        ),
    ],
    collapseLink(fields, NO_LINE),
    h("span", { class: "grow" }),
    combobox({ label: "Find a repository", name: "search", complete: matchingRepos, choose }),
    filter("All teams", "team", fields.team, teamNames(), RESET),
    filter("All kinds", "kind", fields.kind, KINDS, NO_LINE),
    filter("Not dismissed", "status", fields.status, ["active", "proposed", "dismissed"], NO_LINE),
  );
}

function panel(title, ...children) {
  const close = h("a", { class: "close", href: changed(NO_LINE), "aria-label": "Close" }, "×");
  return h("aside", { "aria-label": "Evidence" }, close, h("h2", {}, title), children);
}

async function edgesPanel({ dependent, target, dependentTeam, targetTeam, status, edges: offset }) {
  if (!dependent && !dependentTeam) return null;
  const found = await get("/reviews", {
    dependent,
    target,
    dependentTeam,
    targetTeam,
    status,
    offset,
    limit: 100,
  });
  const isPair = dependent && target;
  return panel(
    isPair ? "Evidence" : `${dependent ?? dependentTeam} → ${target ?? targetTeam}`,
    !isPair && row(muted(counted(found.total, "edge"))),
    edgeList("panel", found.data, ["from", "to"], "These edges are gone.", isPair ? 8 : 1),
    pager("edges", offset, found.next),
  );
}

function placesPanel({ boxes, lines }, isChosen) {
  const chosen = lines.filter((line) => isChosen(boxes[line.dependent], boxes[line.target]));
  if (!chosen.length) return null;
  const places = chosen.flatMap((line) => line.places);
  return panel(
    `${boxes[chosen[0].dependent].name} → ${boxes[chosen[0].target].name}`,
    muted(
      places.length
        ? "The first place of each way in which it depends."
        : "A person declared this edge, or a model inferred it.",
    ),
    evidenceList(places, places.length, places.length),
  );
}
