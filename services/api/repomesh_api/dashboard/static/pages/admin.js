import { addressOf } from "../address.js";
import { get, path, send } from "../api.js";
import {
  actions,
  card,
  code,
  heading,
  muted,
  page,
  pager,
  repoLink,
  table,
  when,
} from "../parts/blocks.js";
import { actionButton, dialogButton } from "../parts/forms.js";
import { session } from "../session.js";
import { counted, h } from "../shared/dom.js";
import { membersTab, teamsTab, tokensTab } from "./people.js";

export async function adminPage(fields) {
  const { me } = session;
  const tabs = [
    ["scans", "Scans", scansTab],
    me.admin && ["dead-letters", "Dead letters", deadLettersTab],
    ["teams", "Teams", teamsTab],
    ["members", "Members", membersTab],
    ["tokens", "Tokens", tokensTab],
    ["log", "Audit log", logTab],
  ].filter(Boolean);
  const [current, , draw] = tabs.find(([tab]) => tab === fields.tab) ?? tabs[0];
  const link = ([tab, label]) =>
    h("a", { href: addressOf("admin", { tab }), "aria-current": tab === current && "page" }, label);
  return page(
    heading(me.admin ? "Admin" : "Organisation"),
    h("nav", { "aria-label": "Sections" }, tabs.map(link)),
    await draw({ ...fields, mayManage: me.admin && !me.readOnly }),
  );
}

async function scansTab({ mayManage }) {
  const active = (await get("/status")).repos.filter((repo) => repo.state === "active");
  const failed = active.filter((repo) => repo.failure);
  const unscanned = active.filter((repo) => !repo.failure && !repo.scannedAt);
  const sweep = () =>
    send("POST", "/repositories/dependencies/scan").then(
      ({ requested }) => `Requested ${counted(requested, "scan")}.`,
    );
  const rescan = (repo) =>
    actionButton("Rescan", () =>
      send("POST", path`/repositories/${repo.id}/scan`).then(() => "A scan is requested."),
    );
  const cells = (repo) => [
    repoLink(repo.name),
    repo.failure,
    repo.scannedAt ? when(repo.scannedAt) : "never",
    !session.me.readOnly && actions(rescan(repo)),
  ];
  return [
    card(
      {
        title: "Sweep",
        controls: mayManage && actionButton("Sweep now", sweep, { class: "primary" }),
      },
      muted(
        `A sweep looks for changes in ${counted(active.length, "active repository", "active repositories")}.`,
        unscanned.length > 0 && ` Not scanned yet: ${unscanned.length}.`,
      ),
    ),
    card(
      { title: "Failed scans", count: failed.length },
      table(["Repository", "Cause", "Last good scan", ""], failed, cells, "No scan has failed."),
    ),
  ];
}

async function deadLettersTab({ mayManage, offset }) {
  const { data, next } = await get("/dead-letters", { offset, limit: 50 });
  async function replay(ids) {
    const { replayed, unreadable } = await send("POST", "/dead-letters/replay", { ids });
    return `Replayed ${counted(replayed, "event")}.${unreadable.length ? ` ${unreadable.length} cannot be read, and can only be discarded.` : ""}`;
  }
  const discard = ({ id }) => ({
    title: "Discard this event?",
    text: "It cannot be replayed afterwards.",
    submit: () => send("DELETE", path`/dead-letters/${id}`).then(() => "Discarded."),
  });
  const cells = (letter) => [
    when(letter.createdAt),
    letter.topic,
    [
      letter.cause,
      h("details", { "data-key": letter.id }, h("summary", {}, "Event"), code(letter.event)),
    ],
    mayManage &&
      actions(
        actionButton("Replay", () => replay([letter.id])),
        dialogButton("Discard", discard(letter)),
      ),
  ];
  return card(
    {
      title: "Dead letters",
      count: data.length,
      controls: mayManage && data.length > 0 && actionButton("Replay all", () => replay(null)),
    },
    table(
      ["When", "Topic", "Cause", ""],
      data,
      cells,
      "None. An event whose handler keeps failing is kept here.",
    ),
    pager("offset", offset, next),
  );
}

async function logTab({ offset }) {
  const { data, next } = await get("/audit-log", { offset, limit: 50 });
  const cells = (entry) => [
    when(entry.at),
    entry.actor,
    entry.action,
    [entry.subject, " ", muted(entry.detail)],
    entry.reason,
  ];
  return card(
    { title: "Audit log" },
    table(["When", "Who", "Did", "To", "Reason"], data, cells, "Nobody has decided anything yet."),
    pager("offset", offset, next),
  );
}
