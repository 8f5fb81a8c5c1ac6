// Edges with their evidence, and the decisions that the reader may take on them.
import { path, send } from "../api.js";
import { leads, session } from "../session.js";
import { counted, h } from "../shared/dom.js";
import { KINDS } from "../shared/drawing.js";
import { actions, list, muted, place, repoLink, row, tag, when } from "./blocks.js";
import { combobox, matchingRepos } from "./combobox.js";
import { actionButton, checkbox, choice, dialogButton, field } from "./forms.js";

const SOURCES = {
  manifest: "manifest",
  static: "source code",
  git_signal: "git",
  manual: "declared",
  inferred: "inferred",
};
const WHY_CONFIRM =
  "It is active already. Once both teams agree, source text may be shown across it.";

const pairOf = (edge) => `${edge.from} → ${edge.to}`;
const addressOf = (edge) => path`/repositories/${edge.from}/dependencies/${edge.id}`;
const reasonField = () => field("Reason", "reason", { maxlength: 2000 });

// `ends` says which ends to name: "from", "to" or both.
export function edgeList(name, edges, ends, whenEmpty, placesShown = 1) {
  const pairs = [...Map.groupBy(edges, (edge) => JSON.stringify([edge.from, edge.to])).values()];
  return list(name, pairs, (pair) => pairItem(pair, ends, placesShown), whenEmpty);
}

function pairItem(edges, ends, placesShown) {
  const [first] = edges;
  const { dismissal } = first;
  const names = ends.map((end, at) => [at > 0 && muted("→"), repoLink(first[end])]);
  return h(
    "div",
    { "data-key": pairOf(first) },
    row(
      names,
      ends.length === 1 && muted(session.repos.get(first[ends[0]])?.team),
      dismissal && tag("dismissed", "bad"),
      actions(vetoButton(first)),
    ),
    dismissal &&
      h(
        "blockquote",
        {},
        dismissal.reason,
        " ",
        muted(
          `${dismissal.wrongMatch ? "A wrong match. " : ""}By ${dismissal.dismissedBy}, `,
          when(dismissal.dismissedAt),
        ),
      ),
    edges.map((edge) => edgeItem(edge, placesShown)),
  );
}

function edgeItem(edge, placesShown) {
  const isProposed = edge.status === "proposed";
  const confidence = edge.confidence < 1 && `, ${Math.round(edge.confidence * 100)}% sure`;
  return h(
    "div",
    { class: "edge", "data-key": edge.id },
    row(
      tag(edge.kind, edge.kind),
      muted(SOURCES[edge.source], confidence),
      isProposed && tag("proposed", "warn"),
      muted(consentOf(edge)),
      actions(edgeButtons(edge)),
    ),
    edge.reason && h("blockquote", {}, edge.reason),
    evidenceList(edge.evidence, edge.evidenceCount, placesShown),
  );
}

function consentOf({ from, to, status, consent }) {
  const missing = [!consent.dependent && from, !consent.target && to].filter(Boolean);
  if (!missing.length) return "agreed";
  const teams = new Set(missing.map((repo) => session.repos.get(repo)?.team));
  return (
    (status === "proposed" || (status === "active" && missing.length === 1)) &&
    `waits for ${[...teams].join(" and ")}`
  );
}

export function evidenceList(evidence, total, placesShown) {
  const item = (each) =>
    h(
      "div",
      {},
      place(each),
      " ",
      h("span", { class: "used" }, each.key, each.version && ` ${each.version}`),
    );
  const shown = total === placesShown + 1 ? total : placesShown;
  const rest = evidence.slice(shown);
  const unlisted =
    total > evidence.length && muted(`and ${counted(total - evidence.length, "other")}`);
  return [
    evidence.slice(0, shown).map(item),
    rest.length > 0
      ? h(
          "details",
          {},
          h("summary", {}, counted(total - shown, "more place")),
          rest.map(item),
          unlisted,
        )
      : unlisted,
  ];
}

function edgeButtons(edge) {
  async function confirm() {
    const { status } = await send("PATCH", addressOf(edge), { status: "active" });
    return `Confirmed. ${pairOf(edge)} ${status === "active" ? "is active" : "waits for the other team"}.`;
  }
  const remove = {
    title: `Remove ${pairOf(edge)}?`,
    text: `This ${SOURCES[edge.source]} ${edge.kind} edge goes, and with it both teams' consent.`,
    submit: () => send("DELETE", addressOf(edge)).then(() => "Removed."),
  };
  return [
    edge.actions.includes("confirm") &&
      actionButton(
        "Confirm",
        confirm,
        edge.status === "proposed" ? { class: "primary" } : { title: WHY_CONFIRM },
      ),
    edge.actions.includes("remove") && dialogButton("Remove", remove),
  ];
}

function vetoButton(edge) {
  if (edge.actions.includes("reactivate")) {
    return actionButton("Reactivate", () =>
      send("DELETE", path`/dismissals/${edge.from}/${edge.to}`).then(() => "The veto is lifted."),
    );
  }
  const dismiss = {
    title: `Dismiss ${pairOf(edge)}?`,
    text: "The veto covers every edge of this pair, and outlasts rescans. Impact still lists the consumer, marked.",
    fields: () => [
      reasonField(),
      checkbox("The match is wrong: leave it out of impact too", "wrongMatch"),
    ],
    submit: ({ reason, wrongMatch }) =>
      send("PATCH", addressOf(edge), {
        status: "dismissed",
        reason: reason || null,
        wrongMatch: Boolean(wrongMatch),
      }).then(() => "Dismissed."),
  };
  return edge.actions.includes("dismiss") && dialogButton("Dismiss", dismiss);
}

// The LEAD of either end may declare an edge, so anyone who leads a team gets the button.
export function declareButton(repo, isDependent) {
  const mayDeclare = [repo.teamId, ...session.me.ledTeamIds].some(leads) && repo.state === "active";
  const declare = {
    title: isDependent ? `${repo.name} depends on…` : `${repo.name} is depended on by…`,
    text: "For a dependency that no file states. It is active once both teams have agreed.",
    verb: "Propose",
    fields: () => [
      combobox({ label: "Repository", name: "other", required: true, complete: matchingRepos }),
      choice("Kind", "kind", KINDS),
      reasonField(),
    ],
    async submit({ other, kind, reason }) {
      const [from, to] = isDependent ? [repo.name, other] : [other, repo.name];
      const { status } = await send("POST", path`/repositories/${from}/dependencies`, {
        toRepoId: to,
        kind,
        reason: reason || null,
      });
      return `${pairOf({ from, to })} is ${status}.`;
    },
  };
  return mayDeclare && dialogButton("Add", declare);
}
