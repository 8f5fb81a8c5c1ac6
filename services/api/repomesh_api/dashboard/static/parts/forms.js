// Buttons and dialogs that change something.
import { refresh } from "../address.js";
import { h } from "../shared/dom.js";

const NOTICE_MS = 6000;
let noticeTimer;

export function notify(text) {
  const notice = document.getElementById("notice");
  notice.textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), NOTICE_MS);
}

// `act` gives the words that say what happened.
export function actionButton(label, act, attributes) {
  async function onclick({ currentTarget: button }) {
    button.disabled = true;
    notify(await act().catch((error) => error.message));
    button.disabled = false;
    button.focus();
    refresh();
  }
  return h("button", { ...attributes, onclick }, label);
}

export const field = (label, name, attributes) =>
  h("label", {}, label, h("input", { name, autocomplete: "off", ...attributes }));
export const checkbox = (label, name) =>
  h("label", {}, h("input", { type: "checkbox", name }), label);

// A choice is a value, or [value, label].
export function choice(label, name, choices) {
  const option = (each) =>
    Array.isArray(each) ? new Option(each[1], each[0]) : new Option(each, each);
  return h("label", {}, label, h("select", { name, "aria-label": label }, choices.map(option)));
}

// A refusal shows in the form, which keeps what was typed.
export function form(submit, children, buttons) {
  const alert = h("p", { class: "alert", role: "alert" });
  async function onsubmit(event) {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(event.target));
    event.submitter.disabled = true;
    await submit(values).catch((error) => (alert.textContent = error.message));
    event.submitter.disabled = false;
  }
  return h(
    "form",
    { class: "stack", onsubmit },
    children,
    alert,
    h("div", { class: "row" }, h("span", { class: "grow" }), buttons),
  );
}

export function showDialog(title, ...children) {
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  dialog.append(h("div", { class: "stack" }, h("h2", {}, title), children));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeButton(label) {
  return h(
    "button",
    { type: "button", onclick: ({ target }) => target.closest("dialog").close() },
    label,
  );
}

// `fields()` builds the dialog's fields, and `submit(values)` gives the words that say what happened.
export function dialogButton(label, { title, text, fields = () => [], verb = label, submit }) {
  function onclick() {
    const done = async (values) => {
      notify(await submit(values));
      dialog.close();
      refresh();
    };
    const buttons = [closeButton("Cancel"), h("button", { class: "primary" }, verb)];
    const dialog = showDialog(
      title,
      form(done, [text && h("p", { class: "muted" }, text), fields()], buttons),
    );
  }
  return h("button", { onclick }, label);
}
