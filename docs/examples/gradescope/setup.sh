#!/usr/bin/env bash
# Gradescope runs this once, to build its image. It installs the wheel that is zipped with it.
set -euo pipefail
root=${AUTOGRADER:-/autograder}

# Gradescope's harness needs the image's own python3, so uv installs Python 3.15 separately.
python3 -m pip install --target "$root/uv" uv
"$root/uv/bin/uv" venv --python 3.15 "$root/venv"
"$root/uv/bin/uv" pip install --python "$root/venv" --compile-bytecode "$root"/source/cardkit-*.whl
