from prometheus_client.parser import text_string_to_metric_families

from tests.support.repos import npm


async def test_metrics_need_no_token_and_so_tell_no_organisation_or_repository_apart(api, mesh):
    mesh.write("secret-plans", npm("secret-plans"), "https://git.example.com/acme/secret-plans")
    await mesh.scan("secret-plans")

    text = (await api.http.get("/metrics")).text

    assert "repomesh_stale_repos 0.0" in text
    assert "secret-plans" not in text and str(mesh.org_id) not in text
    own = (x for x in text_string_to_metric_families(text) if x.name.startswith("repomesh_"))
    labels = {label for family in own for sample in family.samples for label in sample.labels}
    assert labels <= {"topic", "outcome", "le"}
