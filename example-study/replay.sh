#!/usr/bin/env bash
# Replays the example study into a new repository: bash example-study/replay.sh [FOLDER]
# It installs dr into .venv first, unless DR names a dr command to use.
set -euo pipefail

example=$(cd "$(dirname "$0")" && pwd)
study=${1:-$(mktemp -d)/free-threading}

if [ -z "${DR:-}" ]; then
  venv=$(dirname "$example")/.venv
  [ -x "$venv/bin/python" ] || python3 -m venv "$venv"
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable "$(dirname "$example")"
  DR=$venv/bin/dr
fi

if ! git config user.email > /dev/null; then
  export GIT_AUTHOR_NAME="dr example" GIT_AUTHOR_EMAIL="replay@example.invalid"
  export GIT_COMMITTER_NAME=$GIT_AUTHOR_NAME GIT_COMMITTER_EMAIL=$GIT_AUTHOR_EMAIL
fi

if [ -e "$study" ] && [ -n "$(ls -A "$study")" ]; then
  echo "$study is not empty. Give a new folder." >&2
  exit 2
fi
git -c init.defaultBranch=main init --quiet "$study"
cd "$study"

"$DR" plan --out . --depth thorough \
  --question "Should a team adopt free-threaded CPython?" \
  --method-note "The ratings, paraphrases and audit verdicts are model-labelled. The web sources were read as a set of sixteen documents copied from their projects' repositories, and the searches listed were run over that set, not over the web." \
  -s "Is the free-threaded build past its experimental stage?" \
  -s "Which programs get faster, and by how much?" \
  -s "What does it cost in single-threaded speed and in memory?" \
  -s "Are libraries and extension tools ready?" \
  -s "What new bugs does it bring?" \
  -s "How do the other ways to use several cores compare?" \
  -s "What have teams seen in production?" > /dev/null

cp -R "$example/measurements" .
for round in 1 2 3; do
  "$DR" iterate --record "$example/replay/round-$round.json" > /dev/null
done

cp -R "$example/findings" .
"$DR" commit --message "Write the findings" > /dev/null
"$DR" audit --record "$example/replay/verdicts.json" --by "a language model (model-labelled)" > /dev/null
"$DR" check --strict --require-audit
"$DR" compile --commit

cat report.md
printf '\nThe study is in %s, with this history:\n\n' "$study"
git --no-pager log --oneline
