from tests.support.linking import link_repo
from tests.support.packages import blind_lines, published, required

FILES = {
    "src/Pay/Pay.csproj": r"""<Project Sdk="Microsoft.NET.Sdk">
<PropertyGroup><PackageId>$(Company).Pay</PackageId></PropertyGroup><ItemGroup>
<PackageReference Include="Acme.Money" />
<PackageReference Include="Acme.Clock" VersionOverride="3.*" />
<PackageReference Include="Acme.Tools"><Version>1</Version><PrivateAssets>all</PrivateAssets>
</PackageReference><ProjectReference Include="..\Core\Core.fsproj" />
<PackageReference Include="$(Unset)" /></ItemGroup></Project>""",
    "src/Core/Core.fsproj": """<Project><PropertyGroup><AssemblyName>Acme.Core</AssemblyName>
</PropertyGroup></Project>""",
    "src/Web/Web.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web" />',
    "test/Pay.Tests/Pay.Tests.csproj": "<Project />",
    "src/Directory.Build.props": """<Project>
<Import Project="$([MSBuild]::GetPathOfFileAbove('Directory.Build.props', '../'))" /></Project>""",
    "Directory.Build.props": r"""<Project>
<Import Project="$(MSBuildThisFileDirectory)eng\Versions.props" />
<ItemGroup><PackageReference Include="Acme.Log" Version="1" /></ItemGroup></Project>""",
    "eng/Versions.props": """<Project><PropertyGroup><Company>Acme</Company><Money>2.1</Money>
<Version>5.0</Version><IsPackable Condition="$(IsTool)">false</IsPackable>
</PropertyGroup></Project>""",
    "Directory.Packages.props": """<Project><ItemGroup>
<PackageVersion Include="acme.money" Version="$(Money)" /></ItemGroup></Project>""",
}


def test_a_project_takes_names_and_versions_from_its_imports():
    assert published(FILES) == ["acme.pay 5.0", "acme.core 5.0", "web 5.0 private"]
    assert required(FILES) == [
        "3 acme.money 2.1",
        "4 acme.clock 3.*",
        "5 acme.tools 1 (build)",
        "6 acme.core <- local",
    ]
    assert blind_lines(FILES) == [7]


def test_an_imported_reference_counts_for_each_project_beneath():
    uses = link_repo(FILES)["Directory.Build.props"].uses

    assert {(use.line, use.component, use.scope) for use in uses} == {
        (3, "src/Pay", "runtime"),
        (3, "src/Core", "runtime"),
        (3, "src/Web", "runtime"),
        (3, "test/Pay.Tests", "test"),
    }
    assert required(FILES, "Directory.Packages.props") == ["2 acme.money $(Money) (managed)"]


def test_packages_config_and_nuspec():
    config = '<packages>\n<package id="A" version="1.0" developmentDependency="true"/></packages>'
    nuspec = """<package><metadata><id>Acme.Old</id><version>$version$</version><dependencies>
        <group><dependency id="B" version="2" /></group></dependencies></metadata></package>"""

    assert required({"packages.config": config}) == ["2 a [1.0] (dev)"]
    assert published({"a.nuspec": nuspec}) == ["acme.old"]
    assert required({"a.nuspec": nuspec}) == ["2 b 2"]
