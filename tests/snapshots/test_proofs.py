import copy
import json
import random

import pytest
from pydantic import ValidationError

from graphcore.identity import merkle
from graphcore.snapshots.proofs import Proof
from graphcore.store.snapshots import prover_of
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.snapshots.proofs import prove_absent, prove_depends, roots
from repomesh_resolver.integrity.verify import BadProofError, verify


async def proved(mesh, document):
    """What a proof proves against the store's roots, or None."""
    try:
        proof = Proof.model_validate_json(json.dumps(document))
        return await verify(proof, (await mesh.ask(roots)).data)
    except (ValidationError, BadProofError):
        return None


async def depends(mesh, dependent, provider, via=None):
    proof = await mesh.ask(prove_depends, dependent=dependent, provider=provider, via=via)
    return proof.model_dump(mode="json")


async def absent(mesh, repo, key):
    return (await mesh.ask(prove_absent, repo=repo, key=key)).model_dump(mode="json")


async def test_every_link_can_be_proved(shop):
    links = await shop.edges()
    assert {via for _, _, via in links} >= {"package", "symbol", "http", "message"}

    for dependent, provider, via in links:
        statements = await proved(shop, await depends(shop, dependent, provider, via))
        assert statements[0].startswith(f"These facts link {dependent} to {provider} via {via}.")


async def test_a_call_is_proved_with_the_deployment_that_gives_its_address(shop):
    statements = await proved(shop, await depends(shop, "orders", "catalog"))

    assert any(line.startswith("deploy provides") and "compose.yaml" in line for line in statements)


async def test_what_is_not_so_cannot_be_proved(shop):
    with pytest.raises(RefusalError, match="no link from money to orders"):
        await depends(shop, "money", "orders")
    with pytest.raises(RefusalError, match="does use pypi:shop-money"):
        await absent(shop, "orders", "pypi:Shop_Money")
    with pytest.raises(RefusalError, match="is not a key"):
        await absent(shop, "orders", "shop-money")


async def test_stale_facts_prove_nothing_and_absence_names_the_gap(shop):
    shop.write("storefront", {"package.json": "{"})
    await shop.scan()
    assert ("storefront", "ui-kit", "package") in await shop.edges()

    with pytest.raises(RefusalError):
        await depends(shop, "storefront", "ui-kit", "package")
    proof = await absent(shop, "storefront", "npm:left-pad")
    assert (await proved(shop, proof))[1].startswith("Gap: package.json: ")
    proof["leaves"].pop()
    assert await proved(shop, proof) is None


async def test_absence_holds_at_both_ends_and_in_an_empty_tree(shop):
    proofs = [await absent(shop, "catalog", f"npm:p{number}") for number in range(60)]
    proofs.append(await absent(shop, "ui-kit", "npm:p"))

    assert all([await proved(shop, proof) for proof in proofs])
    assert {len(proof["leaves"]) for proof in proofs} >= {1, 2}


async def test_forgeries_fail(shop):
    link, other = await depends(shop, "orders", "money"), await depends(shop, "catalog", "gokit")
    async with shop.pool.acquire() as connection:
        prover = await prover_of(connection, (await shop.repo("orders")).id)
    count = prover.header.uses.count
    uses = [prover._at("uses", index).model_dump(mode="json") for index in range(count)]
    # A key that is used, between two leaves that are genuine but not adjacent.
    keys = [json.loads(use["leaf"])[2]["key"] for use in uses]
    middle = next(i for i in range(1, count - 1) if keys.count(keys[i]) == 1)
    none = await absent(shop, "orders", "npm:p") | {"leaves": [uses[middle - 1], uses[middle + 1]]}
    none["claim"]["key"] = keys[middle]
    children = [merkle.leaf_hash(use["leaf"].encode()) for use in uses[:2]]
    interior = uses[0] | {
        "leaf": b"".join(children).decode("latin-1"),
        "siblings": uses[0]["siblings"][1:],
    }
    shorter = copy.deepcopy(none["snapshots"])
    shorter[0]["uses"]["count"] = middle
    ours, theirs = link["snapshots"], other["snapshots"]
    use, *rest = link["leaves"]
    reversed_ends = {"dependent": "local://money", "provider": "local://orders"}
    elsewhere = link["claim"] | {"provider": "local://gokit"}
    renamed = [t | {"url": o["url"]} for o, t in zip(ours, theirs, strict=True)]

    forgeries = {
        "empty": {},
        "no leaves": link | {"leaves": []},
        "no neighbours": none | {"leaves": []},
        "not adjacent": none,
        "a wrong leaf count": none | {"snapshots": shorter, "leaves": [uses[middle - 1]]},
        "an interior node as a leaf": link | {"leaves": [interior, *rest]},
        "a swapped leaf": link
        | {"leaves": [uses[use["index"] - 1] | {"leaf": use["leaf"]}, *rest]},
        "another use": link | {"leaves": [uses[keys.index("pypi:httpx")], *rest]},
        "the claim reversed": link | {"claim": link["claim"] | reversed_ends},
        "another provider": link | {"claim": elsewhere, "snapshots": ours + theirs},
        "another repo's root": link | {"snapshots": renamed},
    }

    assert await proved(shop, link)
    assert [name for name, forged in forgeries.items() if await proved(shop, forged)] == []
    with pytest.raises(BadProofError, match="trusted roots have none"):
        await verify(Proof.model_validate(link), [])


async def test_a_proof_of_an_earlier_state_fails(shop):
    proof = await depends(shop, "orders", "money")
    shop.write("money", {"src/shop_money/more.py": "def more(): ...\n"})
    await shop.scan()

    assert await proved(shop, proof) is None


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value)
    for key, child in children:
        yield from places(child, (*path, key)) if isinstance(child, dict | list) else [(*path, key)]


async def test_no_field_can_be_altered(shop):
    rng = random.Random(7)
    for proof in (
        await depends(shop, "orders", "catalog"),
        await depends(shop, "billing", "money"),
    ):
        for *path, last in places(proof):
            altered = holder = copy.deepcopy(proof)
            for key in path:
                holder = holder[key]
            if isinstance(old := holder[last], int):
                holder[last] = old + rng.choice([-1, 1])
            else:
                at = rng.randrange(len(old))
                holder[last] = (
                    old[:at] + rng.choice([c for c in "0af" if c != old[at]]) + old[at + 1 :]
                )
            assert await proved(shop, altered) is None, (path, last)
