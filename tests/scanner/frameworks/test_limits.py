"""What a limit leaves out is reported."""

import pytest

from tests.support.linking import link_repo


def reasons(files):
    return [spot.reason for linked in link_repo(files).values() for spot in linked.blind]


def test_settings_past_the_limit_are_a_gap():
    def settings(count):
        return {"application.properties": "".join(f"key{n}=a\n" for n in range(count))}

    assert reasons(settings(5000)) == []
    assert reasons(settings(5001)) == ["only its first 5,000 settings are read"]


def test_subclasses_past_the_limit_are_a_gap():
    def clients(count):
        base = "import requests\nclass Base:\n  def load(self):\n    requests.get(self.url)\n"
        others = (f"class C{n}(Base):\n  url = 'http://a/b'\n" for n in range(count))
        return {"clients.py": base + "".join(others)}

    assert not any("subclasses" in reason for reason in reasons(clients(60)))
    assert "a class has over 60 subclasses, too many to search" in str(reasons(clients(61)))


def test_a_licence_tag_does_not_make_a_long_php_file_a_library():
    routes = "use Illuminate\\Support\\Facades\\Route;\nRoute::get('/orders', 'A@b');\n"
    source = f"<?php\n/**\n * @license MIT\n */\n{routes}" + "// A remark.\n" * 3000
    provides = link_repo({"routes/web.php": source})["routes/web.php"].provides
    assert any("/orders" in fact.key for fact in provides)


def test_leads_past_the_limit_are_a_gap():
    def calls(count):
        lines = (f'ask("http://orders:80/v1/item{n}")\n' for n in range(count))
        return {"client.py": "".join(lines)}

    assert reasons(calls(300)) == []
    (spot,) = link_repo(calls(400))["client.py"].blind
    assert (spot.line, "too long to search" in spot.reason) == (302, True)
    assert "too long to search" in reasons(calls(6000))[0]


ROUTE = "route {\n  proxy http://orders:80\n}\n"
REMARKS = "# A remark.\n" * 20_000
CONFIGURATIONS = {
    "within the limits": ("edge.vcl", ROUTE * 300, []),
    "too many addresses": ("edge.vcl", ROUTE * 301, [902]),
    "too large": ("edge.vcl", REMARKS + ROUTE, [20_002]),
    "too large, with no address": ("edge.vcl", REMARKS + "see https://example.com\n", []),
    "too long a line": ("wiring.xml", f"<a>{'<b/>' * 100}<url>http://orders</url></a>", [1]),
    "too long a value": ("edge.yaml", f"a: 1\nb: {'c ' * 200}http://orders", [2]),
    "too many values": ("edge.yaml", "a:\n" + "- 1\n" * 5000 + "url: http://orders", [5002]),
}


@pytest.mark.parametrize(("path", "source", "lines"), CONFIGURATIONS.values(), ids=CONFIGURATIONS)
def test_addresses_past_the_limits_on_a_configuration_file_are_a_gap(path, source, lines):
    blind = [spot for linked in link_repo({path: source}).values() for spot in linked.blind]

    assert [spot.line for spot in blind if "too long to search" in spot.reason] == lines


@pytest.mark.parametrize(("files", "is_cut"), [(299, False), (300, True)])
def test_a_charts_releases_past_the_limit_are_a_gap(files, is_cut):
    pod = "kind: Pod\nspec: {containers: [{image: acme/web, env: [{name: A_URL, value: '%s'}]}]}"
    chart = {
        "Chart.yaml": "name: shop\nversion: 1.0.0\n",
        "values.yaml": "url: http://own\n",
        "templates/pod.yaml": pod % "{{ .Values.url }}",
    }
    chart |= {f"values-site{n:03}.yaml": f"url: http://host{n}\n" for n in range(files)}

    linked = link_repo(chart)

    stated = str(linked["templates/pod.yaml"].provides)
    assert ("http://host298" in stated, "http://host299" in stated) == (True, False)
    cut = ["only the first 300 of the chart's values files are read"]
    assert [spot.reason for each in linked.values() for spot in each.blind] == cut * is_cut
