from repomesh_operations.questions.export.operation import export
from tests.support.repos import npm


async def test_names_stay_text_in_diagrams(mesh):
    mesh.write("end", npm("lib"))
    mesh.write('a"]\\', npm("app", "lib"))
    await mesh.scan()

    dot = (await mesh.ask(export, format="dot")).content
    mermaid = (await mesh.ask(export, format="mermaid")).content

    assert r'"a\"]\\" -> "end" [label="code"];' in dot
    assert mermaid == 'flowchart LR\n  r0["a#34;#93;#92;"]\n  r1["end"]\n  r0 -->|code| r1\n'
