#!/bin/bash
# typeflow: members named in Rust
# SPDX-License-Identifier: GPL-2.0

# The test gets a home of its own, where rustup would find no toolchain.
export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}

# shellcheck source=lib/typeflow_cases.sh
. "$(dirname "$0")/lib/typeflow_cases.sh"

need_x86_64
need rustc
rustc --version >/dev/null 2>&1 || skip "rustc has no toolchain"

check rustc -Copt-level=2 --crate-type=cdylib "$CASES/rust.rs"
finish
