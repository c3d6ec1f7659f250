#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image.
set -euo pipefail
cd "${AUTOGRADER:-/autograder}"

# The image's python3 may be too old, and Gradescope's harness needs it as it is. So uv fetches another.
if ! python3 -m pip --version; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip
fi
python3 -m pip install --target tools uv
export UV_PYTHON_INSTALL_DIR="$PWD/python" UV_NO_CACHE=1
tools/bin/uv venv --python "$(cat source/python-version)" env
tools/bin/uv pip install --python env/bin/python --compile-bytecode --requirement source/requirements.txt
env/bin/python -m compileall -q source/workbench

# A sheet that cannot be read fails the build, and not a student's submission.
bash source/run_autograder --check
