#!/usr/bin/env bash
# Checks the format and the static analysis of all C++ and Python. It needs a build/ that tools/test.sh has built.
source "$(dirname "$0")/setup.sh"

install_packages git clang-format-19 clang-tidy-22 llvm-22-dev g++-aarch64-linux-gnu python3-venv python3-numpy
if [[ ! -x build/python/bin/mypy ]]; then
  /usr/bin/python3 -m venv --system-site-packages build/python
  build/python/bin/pip install --quiet ruff==0.17.8 mypy==2.5.0
fi

sources() { git ls-files -z --cached --others --exclude-standard "$@"; }

status=0
sources '*.cpp' '*.hpp' '*.h' ':(glob)tests/benchmarks/*.cu' 'tests/programs/*.cc' | xargs -0 clang-format-19 --dry-run --Werror || status=1
build/python/bin/ruff check --quiet || status=1
build/python/bin/ruff format --check --quiet || status=1
build/python/bin/mypy --no-error-summary || status=1

# Clang cannot read GCC's precompiled headers, so clang-tidy gets compile commands of its own.
for option in tests=enabled fuzz=true; do
  folder=build/tidy-${option%=*}
  [[ -f $folder/build.ninja ]] || CXX=clang++-19 meson setup "$folder" -Db_pch=false "-D$option" >/dev/null
  ninja -C "$folder" build.ninja >/dev/null
done
# The consumer's generated header is the first build's.
sources '*.cpp' | CPATH=$PWD/build/examples/consumer_test.p \
  xargs -0 python3 tools/tidy.py build/tidy-tests:build/tidy-fuzz || status=1
exit $status
