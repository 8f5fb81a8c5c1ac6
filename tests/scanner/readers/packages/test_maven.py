from tests.support.packages import blind_lines, published, reading_of, required


def at(name, more="", tag="dependency"):
    fields = zip(("groupId", "artifactId", "version"), name.split(":"), strict=False)
    return f"<{tag}>{''.join(f'<{k}>{v}</{k}>' for k, v in fields)}{more}</{tag}>"


PARENT = f"""<project><groupId>com.acme</groupId><artifactId>parent</artifactId>
<version>${{revision}}</version>
<properties><revision>7</revision><money.version>1.0</money.version></properties>
<dependencyManagement><dependencies>{at("com.acme:money:${money.version}")}
{at("com.acme:stubs:3", "<scope>test</scope>")}
{at("com.acme:bom:2", "<type>pom</type><scope>import</scope>")}
</dependencies></dependencyManagement>
<dependencies>{at("com.acme:log:1")}</dependencies></project>"""
CHILD = f"""<project xmlns="http://maven.apache.org/POM/4.0.0">
{at("com.acme:parent:${revision}", tag="parent")}<artifactId>orders</artifactId>
<properties><money.version>2.0</money.version></properties><dependencies>
{at("${project.groupId}:money", f"<exclusions>{at('com.acme:old', tag='exclusion')}</exclusions>")}
{at("com.acme:stubs")}
{at("${elsewhere}:thing:1")}
<!-- {at("com.acme:gone:1")} --></dependencies>
<build><plugins>{at("com.acme:generator:${project.version}", tag="plugin")}</plugins></build>
<profiles><profile><dependencies>{at("com.acme:extra:1")}</dependencies></profile></profiles>
</project>"""
FILES = {"services/orders/pom.xml": CHILD, "build/pom.xml": PARENT}


def test_a_module_inherits_group_properties_and_managed_entries():
    assert published(FILES) == ["com.acme:orders 7", "com.acme:parent 7"]
    assert required(FILES) == [
        "2 com.acme:parent 7 (build)",
        "4 com.acme:money 2.0",
        "5 com.acme:stubs 3 (test)",
        "8 com.acme:generator 7 (build)",
        "9 com.acme:extra 1 (optional)",
    ]
    assert blind_lines(FILES) == [6]


def test_only_an_imported_bom_is_needed_among_managed_entries():
    assert required(FILES, "build/pom.xml") == [
        "4 com.acme:money 1.0 (managed)",
        "5 com.acme:stubs 3 (managed)",
        "6 com.acme:bom 2 (build)",
        "8 com.acme:log 1",
    ]


def test_loops_of_parents_and_of_properties_end():
    text = f"""<project>{at("g:a:1", tag="parent")}<artifactId>a</artifactId>
    <properties><x>${{x}}${{x}}</x></properties>
    <dependencies>{at("g:${x}")}</dependencies></project>"""

    assert blind_lines({"pom.xml": text}) == [3]


def test_a_secret_property_is_not_kept():
    text = "<project><artifactId>a</artifactId><properties><db.password>hunter2</db.password>"

    assert "hunter2" not in repr(reading_of("pom.xml", text + "</properties></project>").properties)
