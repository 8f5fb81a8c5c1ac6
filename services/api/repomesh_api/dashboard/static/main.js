// Draw the page that the address names.
import { addressOf, here } from "./address.js";
import { Refusal, request } from "./api.js";
import { follow, isBusy, keepTrying, offline, refreshSoon, unfollow } from "./live.js";
import { adminPage } from "./pages/admin.js";
import { impactPage } from "./pages/impact.js";
import { inboxPage } from "./pages/inbox.js";
import { mapPage } from "./pages/map.js";
import { orderPage } from "./pages/order.js";
import { repoPage } from "./pages/repo.js";
import { reposPage } from "./pages/repos.js";
import { redeemLink, signInPage } from "./pages/sign-in.js";
import { empty, tag } from "./parts/blocks.js";
import { keepingPlace } from "./parts/place.js";
import { loadSession, session } from "./session.js";
import { h, present } from "./shared/dom.js";

const PAGES = new Map([
  ["map", ["Map", mapPage]],
  ["repos", ["Repositories", reposPage]],
  ["repo", ["Repositories", repoPage]],
  ["impact", ["Impact", impactPage]],
  ["order", ["Release order", orderPage]],
  ["inbox", ["Inbox", inboxPage]],
  ["admin", ["Admin", adminPage]],
]);

const header = document.querySelector("header");
const main = document.querySelector("main");
let newest = 0;
let shownAddress = null;
let refreshing = Promise.resolve();
let isRefreshQueued = false;

async function contentOf(isRefresh) {
  const linkProblem = here().page === "sign-in" && (await redeemLink());
  if (!session.me && !(await request("GET", "session"))) return signInPage(linkProblem);
  if (isRefresh || !session.me) await loadSession();
  follow();
  const { page, fields } = here();
  if (!PAGES.has(page)) throw new Refusal(404, "There is no such page.");
  return PAGES.get(page)[1](fields);
}

function contentOfFailure(error) {
  if (!(error instanceof Refusal)) reportError(error);
  if (error.status === 401) {
    session.me = null;
    unfollow();
    return signInPage(error.message);
  }
  if (isPassing(error)) keepTrying();
  const retry = h("button", { onclick: () => show(true) }, "Try again");
  const way = error.status === 404 ? h("a", { href: addressOf("map") }, "Back to the map") : retry;
  return empty(error.status === 404 ? "Not found" : "This cannot be shown", error.message, way);
}

const isPassing = (error) => error.status === 0 || error.status >= 502;

async function show(isRefresh) {
  const turn = ++newest;
  const isSameView = Boolean(session.me) && shownAddress === location.hash;
  main.ariaBusy = String(!isSameView);
  const content = await contentOf(isRefresh).catch((error) => {
    const failure = contentOfFailure(error);
    // What was shown is of more use than an outage's message, and the header says that it is old.
    return isSameView && session.me && isPassing(error) ? null : failure;
  });
  if (turn !== newest) return;
  main.ariaBusy = "false";
  if (isSameView && session.me && isBusy()) return refreshSoon();
  if (!content) return;
  const isSamePage = shownAddress?.split("?")[0] === location.hash.split("?")[0];
  keepingPlace(main, { isSamePage, isSameView }, () => {
    drawHeader();
    main.replaceChildren(...present(content));
  });
  shownAddress = location.hash;
  document.title = present([main.querySelector("h1")?.textContent, "repomesh"]).join(" · ");
}

// Changes can come faster than a page loads, and starting over at each would never show one.
function refreshInTurn() {
  if (isRefreshQueued) return;
  isRefreshQueued = true;
  refreshing = refreshing.catch(reportError).then(() => {
    isRefreshQueued = false;
    return show(true);
  });
}

function drawHeader() {
  const { me, waiting } = session;
  header.hidden = !me;
  if (!me) return;
  const current = PAGES.get(here().page)?.[0];
  const link = ([page, [label]]) =>
    h(
      "a",
      { href: addressOf(page), "aria-current": label === current && "page" },
      page === "admin" && !me.admin ? "Organisation" : label,
      page === "inbox" && waiting > 0 && tag(waiting, "warn"),
    );
  header.replaceChildren(
    h("a", { class: "brand", href: addressOf("map") }, "repomesh"),
    h(
      "nav",
      { class: "grow", "aria-label": "Pages" },
      [...PAGES].filter(([page]) => page !== "repo").map(link),
    ),
    h("span", { id: "offline", class: "tag warn", hidden: !offline() }, "Reconnecting"),
    h("span", { class: "muted" }, `${me.name} · ${me.organisation}`),
    h("button", { class: "plain", onclick: signOut }, "Sign out"),
  );
}

async function signOut() {
  unfollow();
  await request("DELETE", "session");
  session.me = null;
  show(true);
}

addEventListener("hashchange", () => show(false));
addEventListener("refresh", refreshInTurn);
addEventListener("keydown", (event) => {
  if (event.target.closest("input, select, dialog")) return;
  if (event.key === "Escape") main.querySelector(".close")?.click();
  if (event.key === "/" && main.querySelector("input")) {
    event.preventDefault();
    main.querySelector("input").focus();
  }
});
show(false);
