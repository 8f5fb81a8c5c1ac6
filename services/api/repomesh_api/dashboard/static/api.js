// Calls to the server. Addresses are relative, so the dashboard works under a proxy's prefix.

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export function queryOf(fields = {}) {
  const given = Object.entries(fields).filter(([, value]) => value);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

// A template tag that escapes each value as one segment: path`/teams/${name}`.
export function path(parts, ...values) {
  return String.raw({ raw: parts }, ...values.map(encodeURIComponent));
}

export async function request(method, address, body) {
  const headers = { "X-Repomesh-Dashboard": "1", "Content-Type": "application/json" };
  const response = await fetch(address, { method, headers, body: JSON.stringify(body) }).catch(
    () => {
      throw new Refusal(0, "The server cannot be reached. Is it still running?");
    },
  );
  const reply = await response.json().catch(() => null);
  if (!response.ok)
    throw new Refusal(
      response.status,
      reply?.error?.message ?? `The server answered ${response.status}.`,
    );
  return reply;
}

export const get = (address, fields) => request("GET", `api/v1${address}${queryOf(fields)}`);
export const send = (method, address, body) => request(method, `api/v1${address}`, body);

export async function getAll(address) {
  const all = [];
  for (let offset = 0; offset !== null;) {
    const page = await get(address, { offset, limit: 5000 });
    all.push(...page.data);
    offset = page.next;
  }
  return all;
}
