import { addressOf, changed, go } from "../address.js";
import { get, path, send } from "../api.js";
import { refreshSoon } from "../live.js";
import {
  card,
  code,
  columns,
  gapList,
  heading,
  linkButton,
  list,
  muted,
  page,
  pager,
  place,
  repoLink,
  row,
  scanState,
  table,
  tag,
  when,
} from "../parts/blocks.js";
import { declareButton, edgeList } from "../parts/edges.js";
import { actionButton, dialogButton } from "../parts/forms.js";
import { leads, session } from "../session.js";
import { counted, h } from "../shared/dom.js";

const EDGES_A_PAGE = 100;
const WHILE_WORKING_MS = 1000;

export async function repoPage(fields) {
  const { name = "" } = fields;
  const at = path`/repositories/${name}`;
  const [repo, surface, outward, inward, { owners }, runs] = await Promise.all([
    get(at),
    get(`${at}/surface`),
    get("/reviews", { dependent: name, offset: fields.outward, limit: EDGES_A_PAGE }),
    get("/reviews", { target: name, offset: fields.inward, limit: EDGES_A_PAGE }),
    get("/owners", { repo: name }),
    get(`${at}/inferences`, { limit: 1 }),
  ]);
  const [run] = runs.data;
  if (repo.scanPending || run?.status === "running") refreshSoon(WHILE_WORKING_MS);
  const edgeCard = (title, found, end, field, whenEmpty) =>
    card(
      { title, count: found.total, unit: "edge", controls: declareButton(repo, end === "to") },
      edgeList(title, found.data, [end], whenEmpty),
      pager(field, fields[field], found.next),
    );
  return page(
    heading(repo.name, repo.description, buttons(repo, surface, at)),
    facts(repo, owners, run),
    repo.failure &&
      h(
        "p",
        { class: "alert" },
        `The last scan failed: ${repo.failure}`,
        repo.scannedAt && " What shows here is from the scan before.",
      ),
    columns(
      edgeCard("Depends on", outward, "to", "outward", "It depends on no other repository here."),
      edgeCard("Depended on by", inward, "from", "inward", "No other repository depends on it."),
    ),
    columns(
      itemCard("Publishes", repo, surface.publishes, "No package, image or message."),
      itemCard("Serves", repo, surface.serves, "No route, method or table."),
      itemCard("Consumes", repo, surface.consumes, "No call or subscription."),
    ),
    await versionCard(repo, surface, fields.package),
    card(
      { title: "Gaps", count: surface.gaps.length },
      gapList("gaps", surface.gaps, "Every file was read, and every reference has an answer."),
    ),
  );
}

function buttons(repo, surface, at) {
  if (repo.state !== "active") return null;
  const infer = {
    title: `Ask a model about ${repo.name}?`,
    text: "The configured model reads about this repository and its candidates. The edges that it finds appear in the inbox, with its reasons.",
    verb: "Ask",
    submit: () => send("POST", `${at}/dependencies/infer`).then(() => "The model is at work."),
  };
  return [
    linkButton("On the map", addressOf("map", { focus: repo.name })),
    surface.hasComponents &&
      linkButton("Components", addressOf("map", { focus: repo.name, components: true })),
    linkButton("Impact", addressOf("impact", { target: repo.name })),
    !session.me.readOnly &&
      actionButton("Rescan", () => send("POST", `${at}/scan`).then(() => "A scan is requested.")),
    leads(repo.teamId) && dialogButton("Infer edges", infer),
  ];
}

function facts(repo, owners, run) {
  const fact = (term, ...value) => h("div", {}, h("dt", {}, term), h("dd", {}, value));
  const outcomes = run && {
    running: "running",
    failed: `failed: ${run.cause}`,
    completed: `found ${counted(run.accepted, "edge")}`,
  };
  return h(
    "dl",
    { class: "facts" },
    fact("Team", h("a", { href: addressOf("map", { team: repo.team }) }, repo.team)),
    fact("Owners", owners.join(", ") || muted("none named")),
    fact("Origin", repo.url.startsWith("local://") ? muted("a local folder") : repo.url),
    fact(
      "Scanned",
      scanState(repo),
      repo.commit && [" at ", code(repo.commit.slice(0, 8))],
      repo.scanPending && [" ", tag("scanning", "warn")],
    ),
    run && fact("Inference", when(run.requestedAt), `, ${outcomes[run.status]}`),
  );
}

function itemCard(title, repo, items, whenEmpty) {
  function entry(item) {
    const hasImpact =
      title !== "Consumes" && ["http", "grpc", "graphql", "message", "data"].includes(item.via);
    const href = hasImpact && addressOf("impact", { target: `${repo.name}:${item.name}` });
    const outcome =
      item.outcome &&
      item.outcome !== "linked" &&
      tag(item.outcome, item.outcome !== "external" && "warn");
    return [
      row(
        h(href ? "a" : "span", { href, class: "name" }, item.name),
        muted(item.version),
        tag(item.via),
        outcome,
      ),
      place({ ...item, repo: repo.name }),
    ];
  }
  return card({ title, count: items.length }, list(title, items, entry, whenEmpty, 8));
}

async function versionCard(repo, surface, wanted) {
  const packages = surface.publishes
    .filter((item) => item.via === "package")
    .map((item) => item.name);
  if (!packages.length || repo.state !== "active") return null;
  const chosen = packages.includes(wanted)
    ? wanted
    : (packages.find((name) => name.endsWith(repo.name)) ?? packages[0]);
  const { consumers } = await get("/uses", { package: chosen });
  const own = consumers.filter((use) => use.provider === repo.name);
  const options = packages.map((name) =>
    h("option", { value: name, selected: name === chosen }, name),
  );
  const onchange = ({ target }) => go(changed({ package: target.value }));
  const controls =
    packages.length > 1
      ? h("select", { "aria-label": "Package", onchange }, options)
      : muted(chosen);
  const cells = (use) => [
    repoLink(use.repo),
    use.constraint ?? muted("any"),
    use.locked,
    [use.hold, " ", use.behind && tag("behind", "warn")],
    use.scope,
    place(use),
  ];
  return card(
    { title: "Versions of its consumers", count: own.length, controls },
    table(
      ["Consumer", "Asks for", "Locked", "Hold", "Scope", "Where"],
      own,
      cells,
      `No manifest requires ${chosen}.`,
      12,
    ),
  );
}
