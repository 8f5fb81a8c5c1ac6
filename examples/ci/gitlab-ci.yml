# Add to .gitlab-ci.yml. It needs these CI/CD variables, the tokens masked and not protected:
#   REPOMESH_URL      the server
#   REPOMESH_SOURCE   where to install repomesh from, at the server's version: a git URL or a wheel
#   REPOMESH_TOKEN    from `repomesh token create --read-only`
#   COMMENT_TOKEN     optional: a project access token with the `api` scope, to comment with
repomesh:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  before_script:
    - pip install "$REPOMESH_SOURCE"
  script:
    # Only a pipeline of merged results has the first of the two.
    - >-
      repomesh check
      --base "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}" --head HEAD
      --markdown repomesh.md --sarif repomesh.sarif
  after_script:
    - |
      if [ -n "$COMMENT_TOKEN" ] && [ "$CI_JOB_STATUS" = failed ] && [ -f repomesh.md ]; then
        curl --fail --silent --show-error --output /dev/null \
          --header "PRIVATE-TOKEN: $COMMENT_TOKEN" --data-urlencode body@repomesh.md \
          "$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
      fi
  artifacts:
    when: always
    expose_as: repomesh check
    paths: [repomesh.md, repomesh.sarif]
