// The admin page's teams, members and tokens.
import { addressOf } from "../address.js";
import { getAll, path, send } from "../api.js";
import { actions, card, muted, row, table, tag, when } from "../parts/blocks.js";
import { combobox, matchingRepos } from "../parts/combobox.js";
import {
  actionButton,
  checkbox,
  choice,
  closeButton,
  dialogButton,
  field,
  showDialog,
} from "../parts/forms.js";
import { leads, session } from "../session.js";
import { counted, h } from "../shared/dom.js";

const DAY_MS = 86400000;

const saved = () => "Saved.";
const nameField = (value) => field("Name", "name", { required: true, maxlength: 200, value });

function removal(label, title, text, address) {
  return dialogButton(label, {
    title,
    text,
    submit: () => send("DELETE", address).then(() => "Done."),
  });
}

function teamDialog(title, method, address, team) {
  return {
    title,
    verb: "Save",
    fields: () => [
      nameField(team?.name),
      field("CODEOWNERS handle", "handle", {
        placeholder: "@acme/platform",
        value: team?.codeownersHandle,
      }),
    ],
    submit: ({ name, handle }) =>
      send(method, address, { name, codeownersHandle: handle || null }).then(saved),
  };
}

export async function teamsTab({ mayManage }) {
  const teams = await getAll("/teams");
  const cells = (team) => [
    [h("span", { class: "name" }, team.name), " ", muted(team.codeownersHandle)],
    h("a", { href: addressOf("repos", { team: team.name }) }, counted(team.repoCount, "repo")),
    team.leads.join(", ") || muted("none"),
    team.engineers.join(", ") || muted("none"),
    leads(team.id) && actions(teamButtons(team, mayManage)),
  ];
  const controls = mayManage && dialogButton("New team", teamDialog("New team", "POST", "/teams"));
  return card(
    { title: "Teams", count: teams.length, controls },
    table(["Team", "Holds", "Leads", "Engineers", ""], teams, cells, "No team yet."),
  );
}

function teamButtons(team, mayManage) {
  const at = path`/teams/${team.id}`;
  const setRole = {
    title: `A person's role in ${team.name}`,
    verb: "Save",
    fields: () => [
      nameField(),
      choice("Role", "role", ["ENGINEER", "LEAD", ["", "None: leave the team"]]),
    ],
    submit: ({ name, role }) =>
      send(role ? "PUT" : "DELETE", at + path`/members/${name}`, role ? { role } : undefined).then(
        saved,
      ),
  };
  const takeRepo = {
    title: `Move a repository to ${team.name}`,
    text: "The consent on its edges must then be given again.",
    verb: "Move",
    fields: () =>
      combobox({ label: "Repository", name: "repo", required: true, complete: matchingRepos }),
    submit: ({ repo }) => send("PATCH", path`/repositories/${repo}`, { team: team.id }).then(saved),
  };
  return [
    dialogButton("Set role", setRole),
    dialogButton("Add repo", takeRepo),
    mayManage && dialogButton("Edit", teamDialog(`Edit ${team.name}`, "PATCH", at, team)),
    mayManage &&
      !team.repoCount &&
      removal("Delete", `Delete ${team.name}?`, "Its people stay in the organisation.", at),
  ];
}

export async function membersTab({ mayManage }) {
  const members = await getAll("/members");
  const add = {
    title: "New member",
    verb: "Save",
    fields: () => [nameField(), checkbox("Is an ADMIN", "admin")],
    submit: ({ name, admin }) =>
      send("PUT", path`/members/${name}`, admin ? { admin: true } : {}).then(saved),
  };
  function cells(member) {
    const at = path`/members/${member.name}`;
    const roles = Object.entries(member.roles).map(([team, role]) => tag(`${role} of ${team}`));
    const buttons = () => [
      actionButton(member.admin ? "Take ADMIN away" : "Make ADMIN", () =>
        send("PUT", at, { admin: !member.admin }).then(saved),
      ),
      removal("Remove", `Remove ${member.name}?`, "Their tokens stop working at once.", at),
    ];
    return [
      h("span", { class: "name" }, member.name),
      row(member.admin && tag("ADMIN", "good"), roles),
      mayManage && actions(buttons()),
    ];
  }
  return card(
    {
      title: "Members",
      count: members.length,
      controls: mayManage && dialogButton("New member", add),
    },
    table(
      ["Name", "Roles", ""],
      members,
      cells,
      "Nobody yet. Add people to give each their own roles and token.",
    ),
  );
}

export async function tokensTab({ mayManage }) {
  const [tokens, members] = await Promise.all([getAll("/tokens"), getAll("/members")]);
  function cells(token) {
    const isExpired = token.expiresAt && new Date(token.expiresAt) < new Date();
    const ended = token.revokedAt ? "revoked" : isExpired && "expired";
    const revoke = () =>
      removal(
        "Revoke",
        `Revoke ${token.name}?`,
        "Whatever uses it is signed out at once.",
        path`/tokens/${token.id}`,
      );
    return [
      h("span", { class: "name" }, token.name),
      row(
        token.member ?? muted("a service"),
        token.admin && tag(token.operator ? "operator" : "ADMIN", "good"),
        token.readOnly && tag("read-only"),
      ),
      when(token.createdAt),
      ended ? tag(ended, "bad") : token.expiresAt ? when(token.expiresAt) : "never",
      !ended && !session.me.readOnly && actions(revoke()),
    ];
  }
  return card(
    {
      title: "Tokens",
      count: tokens.length,
      controls: mayManage && dialogButton("New token", tokenDialog(members)),
    },
    table(
      ["Name", "Acts as", "Created", "Expires", ""],
      tokens.toReversed(),
      cells,
      "You have no token of your own.",
    ),
  );
}

function tokenDialog(members) {
  const holders = [
    ["", "A service that reads and asks for scans"],
    ["admin", "A service that is an ADMIN"],
    ...members.map((member) => [member.id, member.name]),
  ];
  return {
    title: "New token",
    verb: "Create",
    fields: () => [
      nameField(),
      choice("Acts as", "holder", holders),
      field("Days until it expires", "days", { type: "number", min: 1, max: 36000, value: 90 }),
      checkbox("Read-only", "readOnly"),
    ],
    async submit({ name, holder, days, readOnly }) {
      const admin = holder === "admin";
      const expiresAt = days ? new Date(Date.now() + days * DAY_MS) : null;
      const { token } = await send("POST", "/tokens", {
        name,
        admin,
        member: (!admin && holder) || null,
        expiresAt,
        readOnly: Boolean(readOnly),
      });
      const secret = field("It is shown only this once.", "token", {
        readonly: true,
        value: token,
        onfocus: ({ target }) => target.select(),
      });
      showDialog("Copy the token", secret, closeButton("Done"));
      return "Created.";
    },
  };
}
