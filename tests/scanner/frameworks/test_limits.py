"""What a limit leaves out is reported."""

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
