from tests.support.packages import blind_lines, required


def test_urls_are_canonical_and_relative_ones_start_from_the_repository():
    text = """[submodule "a"]
\turl = ../protos.git ; beside it
\tbranch = main
# [submodule "gone"]
[submodule "b"]
\tURL = "https://me:hunter2@Git.Acme.dev:8443/tools/Build.git"
[submodule "c"]
\turl = /srv/git/c
"""

    assert required({".gitmodules": text}, url="git.acme.dev/shop/app") == [
        "2 git.acme.dev/shop/protos main <- git.acme.dev/shop/protos",
        "6 git.acme.dev/tools/build <- git.acme.dev/tools/build",
    ]
    assert blind_lines({".gitmodules": text}) == [8]
