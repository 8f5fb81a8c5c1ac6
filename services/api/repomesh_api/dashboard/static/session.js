// Who is signed in, and what all pages know of the organisation.
import { get } from "./api.js";

export const session = { me: null, repos: new Map(), waiting: 0, eventNumber: 0 };

export async function loadSession() {
  const [me, directory, waiting] = await Promise.all([
    get("/me"),
    get("/directory"),
    get("/reviews", { waiting: true, limit: 1 }),
  ]);
  const repos = new Map(directory.repos.map((repo) => [repo.name, repo]));
  Object.assign(session, { me, repos, waiting: waiting.total, eventNumber: directory.eventNumber });
}

export function leads(teamId) {
  const { me } = session;
  return !me.readOnly && (me.admin || me.ledTeamIds.includes(teamId));
}

export function teamNames() {
  return [...new Set([...session.repos.values()].map((repo) => repo.team))].sort();
}
