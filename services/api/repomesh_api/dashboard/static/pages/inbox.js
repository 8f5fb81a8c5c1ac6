import { changed } from "../address.js";
import { get } from "../api.js";
import {
  card,
  columns,
  gapList,
  growing,
  heading,
  joined,
  list,
  muted,
  page,
  pager,
  repoLink,
  row,
} from "../parts/blocks.js";
import { edgeList } from "../parts/edges.js";
import { session } from "../session.js";
import { counted, h } from "../shared/dom.js";

const BOTH_ENDS = ["from", "to"];

export async function inboxPage(fields) {
  const [waiting, inferred, status, suggestions] = await Promise.all([
    get("/reviews", { waiting: true, offset: fields.waiting, limit: 100 }),
    get("/reviews", { source: "inferred", offset: fields.inferred, limit: 100 }),
    get("/status"),
    get("/repositories/dependencies/unresolved", { all: fields.all, offset: fields.suggestions }),
  ]);
  const ambiguous = status.gaps.filter((gap) => gap.kind === "ambiguous");
  const isCut = status.gaps.some(
    (gap) => gap.kind === "limit" && gap.message.includes("ambiguous"),
  );
  return page(
    heading("Inbox", "What needs a person's word."),
    card(
      {
        title: session.me.admin ? "Waiting for consent" : "Waiting for your team's consent",
        count: waiting.total,
      },
      edgeList(
        "waiting",
        waiting.data,
        BOTH_ENDS,
        "Nothing waits. Edges that a lead declares or a model infers arrive here.",
      ),
      pager("waiting", fields.waiting, waiting.next),
    ),
    card(
      { title: "Inferred edges", count: inferred.total },
      edgeList(
        "inferred",
        inferred.data,
        BOTH_ENDS,
        "None. A lead can ask for inference on a repository's page.",
      ),
      pager("inferred", fields.inferred, inferred.next),
    ),
    columns(
      card(
        { title: "Ambiguous references", count: ambiguous.length },
        gapList("ambiguous", ambiguous, "No reference has more than one possible provider."),
        isCut && muted("There are more. Each repository's page lists its own."),
      ),
      suggestionCard(suggestions, fields),
    ),
  );
}

function suggestionCard({ data, hidden, next }, fields) {
  const toggle = fields.all
    ? "Hide public packages"
    : hidden > 0 && `Show ${counted(hidden, "public package")}`;
  const item = ({ ref, waiting }) => [
    row(
      h("span", { class: "name grow" }, ref),
      muted(`${waiting.length.toLocaleString("en")} waiting`),
    ),
    growing(`waiting for ${ref}`, waiting, 8, (shown) => h("div", {}, joined(shown.map(repoLink)))),
  ];
  return card(
    {
      title: "Worth onboarding",
      count: data.length,
      controls:
        toggle && h("a", { href: changed({ all: !fields.all, suggestions: null }) }, toggle),
    },
    list("suggestions", data, item, "Nothing that looks like your own is missing."),
    pager("suggestions", fields.suggestions, next),
  );
}
