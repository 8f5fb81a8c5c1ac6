from tests.support.linking import link_repo
from tests.support.packages import blind_lines, published, reading_of, required

CATALOG = """[versions]
pay = { strictly = "1.10" }
[libraries]
pay-client = { module = "com.acme:pay", version.ref = "pay" }
clock = { group = "com.acme", name = "clock", version = "2" }
unused = "com.acme:unused:3"
[bundles]
both = ["pay-client", "clock"]
[plugins]
lint = { id = "com.acme.lint", version = "4" }"""


def test_groovy_notations_and_variables():
    script = """buildscript { dependencies { classpath 'com.acme:tools:1' } }
plugins { id 'java'; id 'com.acme.lint' version '4' apply false }
ext { deps = [log: "com.acme:log:$versions.log"]; versions = [log: '5'] }
def pattern = ~/[('"]/
dependencies {
    api "com.acme:money:${moneyVersion}:tests@jar",
        deps.log
    implementation(group: 'com.acme', name: 'map', version: '1') { exclude group: 'a', module: 'b' }
    if (flag) testImplementation rootProject.ext.deps.log
    ['a', 'b'].each { part -> runtimeOnly "com.acme:" + part + ":1" }
    implementation platform('com.acme:bom:1')
    constraints { implementation 'com.acme:pinned:1' }
    // implementation 'com.acme:gone:1'
    implementation fileTree(dir: 'libs')
    implementation choose()
}"""
    files = {"build.gradle": script, "gradle.properties": "moneyVersion = 2.0"}

    assert required(files) == [
        "1 com.acme:tools 1 (build)",
        "2 com.acme.lint:com.acme.lint.gradle.plugin 4 (build)",
        "6 com.acme:money 2.0",
        "7 com.acme:log 5",
        "8 com.acme:map 1",
        "9 com.acme:log 5 (test)",
        "10 com.acme:a 1",
        "10 com.acme:b 1",
        "11 com.acme:bom 1 (build)",
        "12 com.acme:pinned 1 (managed)",
    ]
    assert blind_lines(files) == [15]


def test_kotlin_with_a_catalog_constants_and_other_projects():
    files = {
        "app/build.gradle.kts": """plugins { alias(libs.plugins.lint) }
val moneyVersion: String by project
dependencies {
    implementation(libs.bundles.both)
    "compileOnly"("com.acme:money:$moneyVersion")
    add("kapt", Deps.generator)
    api(projects.core.dataModel)
}
kotlin { sourceSets { commonTest.dependencies { implementation(libs.pay.client) } } }""",
        "core/data-model/build.gradle.kts": 'group = "com.acme"',
        "settings.gradle.kts": 'include(":app", ":core:data-model")',
        "gradle.properties": "moneyVersion=7",
        "gradle/libs.versions.toml": CATALOG,
        "buildSrc/src/main/kotlin/Deps.kt": """object Deps {
            private const val release = "9"
            const val generator = "com.acme:generator:$release" }""",
    }

    assert required(files) == [
        "1 com.acme.lint:com.acme.lint.gradle.plugin 4 (build)",
        "4 com.acme:pay 1.10",
        "4 com.acme:clock 2",
        "5 com.acme:money 7 (peer)",
        "6 com.acme:generator 9 (build)",
        "7 com.acme:data-model <- local",
        "9 com.acme:pay 1.10 (test)",
    ]
    assert "6 com.acme:unused 3 (managed)" in required(files, "gradle/libs.versions.toml")


def test_coordinates_come_from_settings_parents_and_properties():
    files = {
        "settings.gradle": """rootProject.name = 'pay'
            include 'api', 'moved', 'no-script', 'named'
            project(':moved').projectDir = file('modules/old')
            project(':api').name = 'pay-api'""",
        "build.gradle": """subprojects {
            group = GROUP; version = '1.0'
            configure(check) { group = 'verification' }
        }""",
        "gradle.properties": "GROUP=com.acme",
        "api/build.gradle": "task docs { group = 'documentation' }",
        "modules/old/build.gradle": "",
        "named/named.gradle": "gradlePlugin { plugins { a { id = 'com.acme.pay' } } }",
        "named/gradle.properties": "POM_ARTIFACT_ID=pay-plugin",
    }

    assert sorted(published(files)) == [
        "com.acme.pay:com.acme.pay.gradle.plugin 1.0",
        "com.acme:moved 1.0",
        "com.acme:named 1.0",
        "com.acme:no-script 1.0",
        "com.acme:pay-api 1.0",
        "com.acme:pay-plugin 1.0",
    ]


def test_a_shared_script_states_dependencies_for_each_project_that_it_reaches():
    convention = "buildSrc/src/main/kotlin/shop.library.gradle.kts"
    files = {
        "settings.gradle": "include 'a', 'b'",
        "build.gradle": """subprojects { apply from: "$rootDir/gradle/shared.gradle" }
            project(':b') { dependencies { api 'com.acme:only-b:1' } }""",
        "gradle/shared.gradle": "dependencies { api 'com.acme:all:1' }",
        "a/build.gradle": "plugins { id 'shop.library' }",
        convention: 'dependencies { api("com.acme:only-a:1") }',
    }

    found = {(path, u.key, u.component) for path, f in link_repo(files).items() for u in f.uses}

    assert found == {
        ("gradle/shared.gradle", "maven:com.acme:all", "a"),
        ("gradle/shared.gradle", "maven:com.acme:all", "b"),
        ("build.gradle", "maven:com.acme:only-b", "b"),
        (convention, "maven:com.acme:only-a", "a"),
    }


def test_credentials_are_not_kept():
    script = """ext.repoPassword = 'hunter2'
        repositories { maven { url = 'https://me:hunter2@acme.dev'
            credentials { password 'hunter2' } } }"""

    assert "hunter2" not in repr(reading_of("build.gradle", script))
    assert "hunter2" not in repr(reading_of("gradle.properties", "deployWith=hunter2"))


def test_nested_loops_are_bounded():
    loops = "".join(f"['a', 'b'].each {{ v{n} -> " for n in range(30))
    body = "include " + " + ".join(f"v{n}" for n in range(30))

    assert "statements" in reading_of("settings.gradle", loops + body + "}" * 30).reason


def test_projects_of_one_name_are_told_apart_by_their_folder():
    files = {
        "build.gradle": "allprojects { group = 'g' }\ndependencies { api project(':b:api') }",
        "settings.gradle": "include 'a:api', 'b:api'",
    }

    assert [use.traits.folder for use in link_repo(files)["build.gradle"].uses] == ["b/api"]


def test_only_a_plugin_without_a_version_can_be_part_of_gradle():
    files = {"build.gradle": "plugins { id 'org.gradle.java'; id 'org.gradle.retry' version '1' }"}

    assert required(files) == ["1 org.gradle.retry:org.gradle.retry.gradle.plugin 1 (build)"]


def test_publishing_under_an_unknown_group_is_a_gap():
    script = {"build.gradle": "\napply plugin: 'maven-publish'"}

    assert (published(script), blind_lines(script)) == (["app:app private"], [2])
    assert published(script | {"gradle.properties": "projectGroup=g"}) == ["g:app"]
