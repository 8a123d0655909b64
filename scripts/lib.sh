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

# debian_suite BASE: the suite that has linux-source-BASE.
debian_suite() { cat "$TOP/patches/$1/debian-suite"; }

# apt_archive NAME: the first of apt's sources that is an archive of that name.
apt_archive() {
	grep -Em1 "/$1(\.list)?/\$" \
		<(apt-get indextargets --no-release-info --format "\$(REPO_URI)")
}

# debian_mirror SUITE: the archive that this machine's apt would take that suite from.
debian_mirror() {
	local main

	if [[ $1 != *-security ]]; then
		apt_archive debian
	elif ! apt_archive debian-security; then
		# A minimal system lists no security archive, so try beside the main one.
		main=$(apt_archive debian) && echo "${main%debian*}debian-security/"
	fi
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
	debian_apt deb "$(debian_suite "$1")" apt-get -qq download "linux-source-$1" >&2 &&
		dpkg-deb --fsys-tarfile linux-source-*.deb |
		tar -xO "./usr/src/linux-source-$1.tar.xz"
}
