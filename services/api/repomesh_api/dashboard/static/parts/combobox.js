// A text field with completion.
import { session } from "../session.js";
import { h } from "../shared/dom.js";

const MOST = 12;
const PAUSE_MS = 120;

export function matchingRepos(text) {
  const wanted = text.toLowerCase();
  return [...session.repos.values()]
    .filter((repo) => repo.name.toLowerCase().includes(wanted))
    .sort((one, other) => one.name.length - other.name.length)
    .slice(0, MOST)
    .map((repo) => ({ value: repo.name, label: repo.name, note: repo.team }));
}

// `complete(text)` gives [{value, label, note}]. `choose` gets a completion's value, or the text.
export function combobox({ label, complete, choose, wide, ...attributes }) {
  const id = `completions-${attributes.name}`;
  const options = h("ul", {
    id,
    role: "listbox",
    hidden: true,
    onmousedown: (event) => event.preventDefault(),
  });
  const roles = {
    role: "combobox",
    "aria-controls": id,
    "aria-expanded": "false",
    "aria-label": label,
  };
  const input = h("input", {
    placeholder: label,
    autocomplete: "off",
    spellcheck: "false",
    ...roles,
    ...attributes,
  });
  let found = [];
  let active = -1;
  let timer;

  function show(completions, position = -1) {
    [found, active] = [completions, position];
    const option = (each, at) =>
      h(
        "li",
        {
          id: `${id}-${at}`,
          role: "option",
          "aria-selected": String(at === active),
          onclick: () => take(each.value),
        },
        h("span", {}, each.label),
        h("span", { class: "muted" }, each.note),
      );
    options.replaceChildren(...found.map(option));
    options.hidden = !found.length;
    input.ariaExpanded = String(!options.hidden);
    input.setAttribute("aria-activedescendant", options.children[active]?.id ?? "");
    options.children[active]?.scrollIntoView({ block: "nearest" });
  }

  function take(value) {
    clearTimeout(timer);
    input.value = input.defaultValue = value;
    show([]);
    choose?.(value);
  }

  async function ask() {
    const text = input.value;
    const completions = text.trim() ? await complete(text.trim()) : [];
    const isStillWanted =
      input.value === text && text !== input.defaultValue && document.activeElement === input;
    show(isStillWanted ? completions : []);
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    active = -1;
    timer = setTimeout(ask, PAUSE_MS);
  });
  input.addEventListener("blur", () => show([]));
  input.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown" && found.length) show(found, (active + 1) % found.length);
    else if (event.key === "ArrowUp" && found.length)
      show(found, (active < 1 ? found.length : active) - 1);
    else if (event.key === "Enter" && (choose || found[active]))
      take(found[active]?.value ?? input.value.trim());
    else if (event.key === "Escape" && found.length) show([]);
    else return;
    event.preventDefault();
  });
  return h("div", { class: ["combobox", wide && "grow"] }, input, options);
}
