include:
  - local: .gitlab/dr.yml

# GitLab's manual asks for a rule on merge requests in this file itself. The rest of the job is in the included one.
dr-review:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
