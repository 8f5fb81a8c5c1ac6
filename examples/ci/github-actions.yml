# Save as .github/workflows/repomesh.yml. It needs two variables and a secret:
#   REPOMESH_URL      the server
#   REPOMESH_SOURCE   where to install repomesh from, at the server's version: a git URL or a wheel
#   REPOMESH_TOKEN    from `repomesh token create --read-only`
name: repomesh

on: pull_request

permissions:
  contents: read
  pull-requests: write
  security-events: write

jobs:
  check:
    # A fork's pull request gets no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The commit checked out is the merge, and its first parent the base.
          fetch-depth: 2
      - uses: astral-sh/setup-uv@v6
      - name: Install repomesh
        env:
          REPOMESH_SOURCE: ${{ vars.REPOMESH_SOURCE }}
        run: uv tool install --no-config --python 3.12 "$REPOMESH_SOURCE"
      - name: Check
        env:
          REPOMESH_URL: ${{ vars.REPOMESH_URL }}
          REPOMESH_TOKEN: ${{ secrets.REPOMESH_TOKEN }}
        run: >-
          repomesh check --base HEAD^1 --head HEAD
          --markdown repomesh.md --sarif repomesh.sarif
      - name: Comment
        if: ${{ !cancelled() && hashFiles('repomesh.md') }}
        env:
          GH_TOKEN: ${{ github.token }}
          COMMENTS: repos/${{ github.repository }}/issues/${{ github.event.number }}/comments
        run: |
          earlier=$(gh api --paginate "$COMMENTS" --jq '.[]
            | select(.user.login == "github-actions[bot]")
            | select(.body | startswith("<!-- repomesh check -->")) | .url' | sed -n 1p)
          if [ -n "$earlier" ]; then
            gh api --silent --method PATCH "$earlier" --field body=@repomesh.md
          else
            gh api --silent "$COMMENTS" --field body=@repomesh.md
          fi
      - name: Annotate
        if: ${{ !cancelled() && hashFiles('repomesh.sarif') }}
        # Code scanning is not open to every repository.
        continue-on-error: true
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: repomesh.sarif
