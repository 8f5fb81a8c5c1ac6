import pytest

from tests.support.code import code_of


def described(path, code):
    return {s.name: (s.signature, s.doc) for s in code_of({path: code}, path).symbols}


def test_a_member_on_its_types_line_does_not_take_the_types_doc():
    code = "/** A point. */\nrecord Point() { static int zero; }\n"

    assert {name: doc for name, (_, doc) in described("Point.java", code).items()} == {
        "Point": "A point.",
        "Point.zero": "",
    }


def test_a_doc_is_the_comment_just_above_the_attributes():
    code = "// Far.\n\n// Not this.\n/*\n * Runs it. More.\n */\n[Obsolete]\n[Safe]\nclass Job {}\n"

    assert described("Job.cs", code) == {"Job": ("class Job", "Runs it.")}


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("job.py", "#_Runs_it.\ndef run(path, tries): ...\n"),
        ("Job.cs", "/// Runs_it.\npublic_class_Job_{}\n"),
        ("job.ts", "/** Runs_it. */\nexport_function_run(path:_string)_{}\n"),
    ],
)
def test_a_non_breaking_space_is_a_space(path, code):
    plain = described(path, code.replace("_", " "))

    assert [doc for _, doc in plain.values()] == ["Runs it."]
    assert described(path, code.replace("_", "\N{NO-BREAK SPACE}")) == plain
