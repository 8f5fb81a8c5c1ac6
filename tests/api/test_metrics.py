from prometheus_client.parser import text_string_to_metric_families

from repomesh_operations.access import tokens
from tests.support.repos import npm


async def test_metrics_tell_no_organisation_or_repository_apart(api, mesh):
    mesh.write("secret-plans", npm("secret-plans"), "https://git.example.com/acme/secret-plans")
    await mesh.scan("secret-plans")

    made = await mesh.ask(tokens.create_token, operator=True, read_only=True)

    text = (await api.http.get("/metrics", headers={"Authorization": f"Bearer {made.token}"})).text

    assert "repomesh_stale_repos 0.0" in text
    assert "secret-plans" not in text and str(mesh.org_id) not in text
    own = (x for x in text_string_to_metric_families(text) if x.name.startswith("repomesh_"))
    labels = {label for family in own for sample in family.samples for label in sample.labels}
    assert labels <= {"topic", "outcome", "le"}
