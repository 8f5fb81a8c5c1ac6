from tests.support.repos import commit, write_files, write_repo


def test_who_conventions_and_the_note_of_check_are_shown(repomesh, tmp_path):
    app = write_repo(tmp_path / "app", {"CODEOWNERS": "* @acme/shop\n"}, "https://git.test/a/app")
    for number in range(4):
        write_files(app, {"a.py": f"import flask\nx = {number}\n", "notes.txt": str(number)})
        commit(app, f"Step {number} \x1b[2J")
    repomesh("scan", app)

    shown = repomesh("who", "app:a.py").stdout
    assert "Owners: @acme/shop" in shown and "test  test@example.com  4 commits" in shown
    assert "app:notes.txt  4 of 4 commits" in shown and "Step 3 \\x1b[2J" in shown
    assert "files use Flask  1 of 1" in repomesh("conventions", "app").stdout
    assert "Did you mean app?" in repomesh("who", "apps", exits=2).stderr

    write_files(app, {"a.py": "x = 9\n"})
    assert "note: app/notes.txt is unchanged" in repomesh("check", app, "--base", "HEAD").stdout
