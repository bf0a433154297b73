#!/usr/bin/env bash
# Installs the locked dependencies into .venv and runs the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

[ -x .venv/bin/python ] || python3 -m venv .venv
if ! cmp -s requirements.lock .venv/requirements.lock; then
  .venv/bin/python -m pip install --quiet --disable-pip-version-check --requirement requirements.lock --editable .
  cp requirements.lock .venv/requirements.lock
fi
exec .venv/bin/python -m pytest --numprocesses auto "$@"
