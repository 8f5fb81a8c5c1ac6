import pytest
from pydantic import TypeAdapter, ValidationError

from repomesh_operations.access.teams import Handle
from repomesh_operations.core.fields import Name
from repomesh_operations.questions.check.diffs import DiffRequest
from repomesh_operations.questions.code.references import SymbolUsesRequest
from repomesh_operations.questions.uses.operation import UsesRequest


@pytest.mark.parametrize(
    ("shape", "value", "message"),
    [
        (UsesRequest, {"package": "kit", "version": "<1"}, "must be one version, such as 2.1.0"),
        (DiffRequest, {"repo": "kit", "base": "main", "diff": "x"}, "must be a commit's id"),
        (SymbolUsesRequest, {"symbol": "*"}, "must be an import path"),
        (Handle, "two words", "must be a handle"),
        (Name, "..", "must be one line"),
        (Name, "x" * 201, "String should have at most 200 characters"),
    ],
)
def test_a_refusal_gives_words_and_the_schema_keeps_the_pattern(shape, value, message):
    adapter = TypeAdapter(shape)

    with pytest.raises(ValidationError) as refusal:
        adapter.validate_python(value)

    (fault,) = refusal.value.errors()
    assert fault["msg"].startswith(message)
    assert "'pattern'" in str(adapter.json_schema())
