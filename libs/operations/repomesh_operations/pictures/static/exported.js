// The exported page. All that it shows is in its own data.
import { counted, h, present } from "./dom.js";
import { viewer } from "./viewer.js";

const data = JSON.parse(document.getElementById("data").textContent);
const teamOf = new Map(data.repos);
const pagesOf = new Map(data.teams);
const edges = data.edges.map(([from, to, kind, status, places]) => ({
  from,
  to,
  kind,
  status,
  places,
}));

function address(fields) {
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
}

function repoAddress(repo) {
  const team = teamOf.get(repo);
  const page = pagesOf.get(team)?.findIndex((each) => each.boxes.some((box) => box.name === repo));
  return address({ team: page >= 0 && team, page, repo });
}

function edgeList(title, chosen, nameOf) {
  const item = (edge) =>
    h(
      "li",
      {},
      h(
        "div",
        {},
        nameOf(edge),
        " ",
        h("span", { class: `tag ${edge.kind}` }, edge.kind),
        edge.status !== "active" && ` ${edge.status}`,
      ),
      edge.places.map((place) => h("div", { class: "place" }, place)),
    );
  return [
    h("h3", {}, `${title} (${chosen.length})`),
    h("ul", { class: "items" }, chosen.map(item)),
  ];
}

function details({ repo, from, to, fromTeam, toTeam }) {
  const link = (name) => h("a", { href: repoAddress(name) }, name);
  if (teamOf.has(repo)) {
    return [
      h("h2", {}, repo),
      h("p", { class: "muted" }, `Team ${teamOf.get(repo)}`),
      edgeList(
        "Depends on",
        edges.filter((edge) => edge.from === repo),
        (edge) => link(edge.to),
      ),
      edgeList(
        "Depended on by",
        edges.filter((edge) => edge.to === repo),
        (edge) => link(edge.from),
      ),
    ];
  }
  if (!from && !fromTeam) return null;
  const is = (name, wanted, team) => (wanted ? name === wanted : teamOf.get(name) === team);
  const between = edges.filter((edge) => is(edge.from, from, fromTeam) && is(edge.to, to, toTeam));
  return [
    h("h2", {}, `${from ?? fromTeam} → ${to ?? toTeam}`),
    edgeList("Edges", between, (edge) => [link(edge.from), " → ", link(edge.to)]),
  ];
}

function show() {
  const chosen = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const pages = pagesOf.get(chosen.team);
  const page = pages?.[chosen.page] ? Number(chosen.page) : 0;
  const here = { team: chosen.team, page };
  const picture = pages?.[page] ?? data.overview;
  const end = (side, box) =>
    box.shape === "repo"
      ? { [side]: box.name }
      : { [`${side}Team`]: box.shape === "group" ? box.name : box.group };
  const boxLink = (box) => {
    if (box.shape === "group") return address({ team: box.name });
    if (box.shape === "more")
      return address({ team: box.group, page: (page + 1) % pagesOf.get(box.group).length });
    return address({ ...here, repo: box.name });
  };
  const map = viewer(picture, {
    view: address(here),
    boxLink,
    lineLink: (dependent, target) =>
      address({ ...here, ...end("from", dependent), ...end("to", target) }),
    isChosen: (dependent, target) =>
      [dependent.name, target.name].includes(chosen.repo) ||
      (dependent.name === chosen.from && target.name === chosen.to),
  });
  const panel = details(chosen);
  const close = h("a", { class: "close", href: address(here), "aria-label": "Close" }, "×");
  document
    .querySelector(".stage")
    .replaceChildren(...present([map, panel && h("aside", {}, close, panel)]));
  document.getElementById("summary").textContent = pages
    ? `Within team ${chosen.team}`
    : `${counted(teamOf.size, "repository", "repositories")}, ${counted(edges.length, "edge")}`;
}

document
  .getElementById("names")
  .append(...data.repos.map(([name]) => h("option", { value: name })));
document.getElementById("search").addEventListener("change", ({ target }) => {
  if (teamOf.has(target.value)) location.hash = repoAddress(target.value);
});
addEventListener("hashchange", show);
show();
