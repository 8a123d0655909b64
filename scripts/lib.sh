# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What the shell scripts share.

# shellcheck disable=SC2034
TOP=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/typeflow

say() { printf '%s\n' "$@" >&2; }
die() { say "error: $1" "${@:2}"; exit 1; }
have() { command -v "$1" >/dev/null; }

# debian_mirror SUITE: the archive that this machine's apt would take that suite from.
debian_mirror() {
	local archive=debian

	[[ $1 == *-security ]] && archive=debian-security
	# shellcheck disable=SC2016
	grep -Em1 "/$archive(\.list)?/\$" <(apt-get indextargets --no-release-info --format '$(REPO_URI)')
}

# debian_apt deb|deb-src SUITE[:ARCH] apt-get|apt-cache ARGS...
#
# Runs apt on any suite of the machine's own mirror, with the signature check.
# Its lists are private, so the system's set-up stays as it is and root is not needed.
debian_apt() {
	local kind=$1 suite=${2%:*} state=$CACHE/apt/$1-${2/:/-} mirror
	local keyring=${DEBIAN_KEYRING:-/usr/share/keyrings/debian-archive-keyring.gpg}
	local options=(-o Dir::Etc::sourcelist="$state/list" -o Dir::Etc::sourceparts=-
		-o Dir::State::lists="$state/lists" -o Dir::State::status=/dev/null
		-o Dir::Cache="$state/cache" -o APT::Sandbox::User="$(id -un)")

	[[ $2 == *:* ]] && options+=(-o APT::Architecture="${2#*:}" -o APT::Architectures="${2#*:}")

	# Lists go stale: the archive drops a version when it gets the next.
	if [[ -z $(find "$state/updated" -mmin -600 2>/dev/null) ]]; then
		mirror=$(debian_mirror "$suite") || { say "apt knows no Debian mirror."; return 1; }
		mkdir -p "$state"/{lists/partial,cache/archives/partial}
		echo "$kind [signed-by=$keyring] $mirror $suite main" >"$state/list"
		apt-get -qq "${options[@]}" update --error-on=any >&2 || return
		touch "$state/updated"
	fi
	"$3" "${options[@]}" "${@:4}"
}

# debian_linux_tarball BASE: writes linux-source-BASE's tarball to standard output.
debian_linux_tarball() {
	local suite

	suite=$(cat "$TOP/patches/$1/debian-suite") &&
		debian_apt deb "$suite" apt-get -qq download "linux-source-$1" >&2 &&
		dpkg-deb --fsys-tarfile linux-source-*.deb |
		tar -xO "./usr/src/linux-source-$1.tar.xz"
}
