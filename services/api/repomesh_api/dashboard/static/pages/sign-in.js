import { addressOf, here, refresh } from "../address.js";
import { request } from "../api.js";
import { code } from "../parts/blocks.js";
import { field, form } from "../parts/forms.js";
import { session } from "../session.js";
import { h } from "../shared/dom.js";

// Gives the problem, if the link did not work. Its code leaves the address and the history.
export async function redeemLink() {
  const credentials = { code: here().fields.code };
  history.replaceState(null, "", addressOf("map"));
  session.me = null;
  return (
    credentials.code && request("POST", "session", credentials).catch((error) => error.message)
  );
}

export function signInPage(problem) {
  const fields = [
    h("h1", {}, "Sign in"),
    problem && h("p", { class: "alert" }, problem),
    h(
      "p",
      { class: "muted" },
      "Open the link that ",
      code("repomesh up"),
      " printed, or paste a token. An admin makes one with ",
      code("repomesh token create --member NAME"),
      ".",
    ),
    field("Token", "token", { type: "password", required: true, "data-start": true }),
  ];
  const submit = (credentials) => request("POST", "session", credentials).then(refresh);
  return h(
    "div",
    { class: "sign-in" },
    form(submit, fields, h("button", { class: "primary" }, "Sign in")),
  );
}
