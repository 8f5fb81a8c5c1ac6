import { changed, go } from "../address.js";
import { get } from "../api.js";
import { card, filter, heading, page, repoLink, scanState, table, tag } from "../parts/blocks.js";
import { teamNames } from "../session.js";
import { counted, h } from "../shared/dom.js";

export async function reposPage({ search = "", team }) {
  const status = await get("/status");
  const repos = status.repos
    .filter(
      (repo) =>
        repo.name.toLowerCase().includes(search.toLowerCase()) && (!team || repo.team === team),
    )
    .sort((one, other) => other.dependents - one.dependents);
  const onchange = ({ target }) => go(changed({ search: target.value.trim() }));
  const cells = (repo) => [
    repoLink(repo.name),
    repo.team,
    repo.dependents.toLocaleString("en"),
    [
      scanState(repo),
      " ",
      repo.unreadableFiles > 0 && tag(counted(repo.unreadableFiles, "unreadable file"), "warn"),
    ],
  ];
  return page(
    heading(
      "Repositories",
      null,
      h("input", {
        value: search,
        placeholder: "Filter by name",
        "aria-label": "Filter by name",
        onchange,
      }),
      filter("All teams", "team", team, teamNames()),
    ),
    card(
      { title: "Most depended on first", count: repos.length },
      table(
        ["Repository", "Team", "Dependents", "Scanned"],
        repos,
        cells,
        "No repository matches.",
      ),
    ),
  );
}
