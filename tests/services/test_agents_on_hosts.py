"""Packs and diffs for repositories that are read over a host's API."""

from repomesh_operations.packs.operation import context
from repomesh_operations.questions.check.diffs import check_diff
from tests.support.agents import REMOVAL, SDK


async def test_a_diff_on_an_older_commit_is_judged_and_leaves_the_kept_text_alone(org, host):
    base = host.push("acme/lib", SDK).head
    host.push("acme/lib", {"index.js": SDK["index.js"].replace("body of pay", "newer")})
    host.push("acme/app", {"main.js": 'import { pay } from "lib";\npay(1);\n'})
    await org.onboard(f"{host.url}/acme")

    checked = await org.ask(check_diff, repo="lib", base=base, diff=REMOVAL)
    pack = await org.ask(context, target="pay", mode="fix")

    assert [(f.severity, f.consumers[0].repo) for f in checked.findings] == [("breaking", "app")]
    assert ["newer" in item.source for item in pack.items if item.source] == [True]
