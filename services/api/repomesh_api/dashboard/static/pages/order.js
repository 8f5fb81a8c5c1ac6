import { addressOf, go } from "../address.js";
import { get } from "../api.js";
import { card, empty, gapCard, growing, heading, list, muted, page, tag } from "../parts/blocks.js";
import { combobox, matchingRepos } from "../parts/combobox.js";
import { h } from "../shared/dom.js";

const identity = (release) =>
  JSON.stringify([release.repo, release.component, release.ecosystem, release.package]);

export async function orderPage({ target }) {
  const choose = (text) => go(addressOf("order", { target: text }));
  const explanation = target
    ? `What to release after a change to ${target}.`
    : "Dependencies first. The packages of a wave can go together.";
  return page(
    heading(
      "Release order",
      explanation,
      combobox({
        label: "From a repository or package",
        name: "target",
        value: target,
        complete: matchingRepos,
        choose,
      }),
    ),
    await answer(target).catch((error) =>
      error.status === 404 ? empty("Not found", error.message) : Promise.reject(error),
    ),
  );
}

async function answer(target) {
  const { waves, cycles, gaps } = await get("/order", { target });
  if (!waves.length)
    return empty(
      "Nothing to release",
      `${target ? `${target} publishes no` : "No repository publishes a"} package. Services deploy in no fixed order.`,
    );
  const cycleOf = new Map(
    cycles.flatMap((cycle) => cycle.map((release) => [identity(release), cycle])),
  );
  function wave([at, releases]) {
    const groups = [
      ...Map.groupBy(releases, (release) => cycleOf.get(identity(release)) ?? release).values(),
    ];
    const chips = growing(`wave ${at}`, groups, 40, (shown) =>
      h("div", { class: "row" }, shown.map(together)),
    );
    return h("div", { class: "wave" }, h("h3", {}, `Wave ${at + 1}`), chips);
  }
  return [
    card(
      { title: "Waves", count: waves.length },
      list("waves", [...waves.entries()], wave, null, 30),
    ),
    gapCard(gaps),
  ];
}

function together(releases) {
  if (releases.length === 1) return chip(releases[0]);
  return h(
    "div",
    { class: "row cycle" },
    tag("cycle: these need each other", "warn"),
    releases.map(chip),
  );
}

function chip(release) {
  const link = h(
    "a",
    { class: "name", href: addressOf("repo", { name: release.repo, package: release.package }) },
    release.package,
  );
  const notes = [
    release.version,
    !release.package.endsWith(release.repo) && `in ${release.repo}`,
  ].filter(Boolean);
  return h(
    "span",
    { class: "release", title: release.ecosystem },
    link,
    " ",
    muted(notes.join(" ")),
  );
}
