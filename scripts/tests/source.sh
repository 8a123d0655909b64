#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Getting the base's source, and the packages.  apt and kernel.org are mocks.
# shellcheck disable=SC2016,SC2031
. "$(dirname "$0")/lib.sh"

# Debian's archive, with linux-source-BASE for just these bases.
mock_debian() {
	local base

	for base; do
		toy_linux "$SCRATCH/linux-source-$base" "$base"
		mkdir -p "$SCRATCH/deb/"{DEBIAN,usr/src}
		tar -C "$SCRATCH" -cJf "$SCRATCH/deb/usr/src/linux-source-$base.tar.xz" \
			"linux-source-$base"
		printf '%s\n' 'Package: toy' 'Version: 1' 'Architecture: all' 'Maintainer: none' \
			'Description: toy' >"$SCRATCH/deb/DEBIAN/control"
		dpkg-deb --nocheck -b "$SCRATCH/deb" "$SCRATCH/linux-source-$base.deb"
	done
	mock apt-get 'echo "$*" >>'"$SCRATCH"'/apt.log
		case $* in
		indextargets*) echo file:/mirror/debian/ ;;
		*download*) cp '"$SCRATCH"'/"${*: -1}".deb . ;;
		esac'
}

# A server on loopback, laid out as kernel.org is, on a machine without apt.
mock_kernel_org() {
	local port

	mkdir -p ../www/v7.x
	tar -C .. -cJf ../www/v7.x/linux-7.3.tar.xz linux-7.3
	(cd ../www/v7.x && sha256sum linux-7.3.tar.xz >sha256sums.asc)
	exec 5< <(exec timeout 120 python3 -u -m http.server -b 127.0.0.1 -d ../www 0)
	SERVER=$!
	trap 'kill $SERVER' EXIT
	read -r _ _ _ _ _ port _ <&5
	export KERNEL_ORG=http://127.0.0.1:$port no_proxy=127.0.0.1
	rm "$SCRATCH/bin/apt-get"
	only_commands curl tar xz awk sha256sum mkdir mktemp flock mv ls
}

test_tree_is_left_untouched() {
	cp -a ../linux-7.3 ../before
	make tree KERNEL_SRC=../linux-7.3
	echo edit >>build/7.3/linux/tools/perf/a.c
	make refresh KERNEL_SRC=../linux-7.3 PATCH=100-a SUBJECT=a
	diff -r ../before ../linux-7.3
}

test_tarball_is_unpacked_once_and_in_part() {
	tar -C .. -czf ../linux.tgz linux-7.3
	says UNPACK make tree KERNEL_SRC=../linux.tgz
	test -f build/7.3/linux/tools/perf/a.c
	test ! -e "$(cat build/7.3/source)/drivers"
	not says UNPACK make tree KERNEL_SRC=../linux.tgz
}

test_bad_sources_are_named() {
	fails_with 'KERNEL_SRC=/no/such does not exist' make tree KERNEL_SRC=/no/such
	fails_with "is not Linux's source" make tree KERNEL_SRC=scripts
	fails_with 'is damaged, or is not a tarball' make tree KERNEL_SRC=Makefile
	fails_with 'is Linux 7.3, not 6.12' make tree BASE=6.12 KERNEL_SRC=../linux-7.3
	fails_with "no base '5.4'.*6.12 7.3" make tree BASE=5.4
	test -z "$(find ../cache/typeflow -mindepth 1 -type d)"
}

test_debian_is_asked_with_a_signature_check_and_private_lists() {
	mock_debian 7.3
	make tree
	test -f build/7.3/linux/tools/perf/a.c
	grep -q '^deb \[signed-by=.*\] file:/mirror/debian/ suite main' ../cache/typeflow/apt/*/list
	grep -q "Dir::State::lists=$SCRATCH/cache.* update" ../apt.log
}

test_security_suite_is_found_without_a_source_for_it() {
	mock_debian 6.12
	echo suite-security >patches/6.12/debian-suite
	make tree BASE=6.12
	grep -q ' file:/mirror/debian-security/ suite-security ' ../cache/typeflow/apt/*/list
}

test_older_base_stands_in_only_by_default() {
	mock_debian 6.12
	says 'Linux 7.3 cannot be had; using Linux 6.12' make tree
	test -f build/6.12/linux/tools/perf/a.c
	fails_with 'apt cannot get linux-source-7.3' make tree BASE=7.3
}

test_no_source_gives_the_remedy() {
	fails_with 'KERNEL_SRC=/path/to' make tree
}

test_kernel_org_serves_where_there_is_no_apt() {
	mock_kernel_org
	test -f "$(scripts/get-base 7.3)/tools/perf/a.c"
}

test_kernel_org_faults_are_named() {
	mock_kernel_org
	fails_with 'cannot download .*/v6.x/linux-6.12.tar.xz' scripts/get-base 6.12
	echo damage >>../www/v7.x/linux-7.3.tar.xz
	fails_with 'does not have the checksum' scripts/get-base 7.3
	test ! -e ../cache/typeflow/linux-7.3
}

# A machine that has perl's package, flake8 from elsewhere, and no more; its user has that id.
mock_machine() {
	only_commands awk
	export PACKAGES=1
	mock dpkg-query 'echo "<perl installed><mypy not-installed>"'
	mock flake8 ''
	mock id "echo $1"
	mock apt-get 'echo "apt-get $*"'
}

test_root_installs_only_the_missing_packages() {
	mock_machine 0
	says '^apt-get .* install -y --no-install-recommends shellcheck mypy npm$' scripts/packages lint
}

test_user_installs_through_sudo() {
	mock_machine 1000
	mock sudo 'echo "sudo $*"'
	says '^sudo .*apt-get .* shellcheck mypy npm$' scripts/packages lint
	mock sudo 'exit 1'
	fails_with 'apt-get install .* shellcheck mypy npm$' scripts/packages lint
}

test_user_without_sudo_gets_the_install_line() {
	mock_machine 1000
	fails_with '^  apt-get update && apt-get install .* shellcheck mypy npm$' scripts/packages lint
}

test_other_systems_are_told_their_own_names() {
	mock_machine 0
	export OS_RELEASE=$SCRATCH/os-release
	mock rpm '[[ $3 == perl ]]'
	mock pacman '[[ $2 == perl ]]'
	printf 'ID=rocky\nID_LIKE="rhel fedora"\n' >"$OS_RELEASE"
	says '^  dnf install ShellCheck python3-flake8 python3-mypy npm$' scripts/packages lint
	echo ID=arch >"$OS_RELEASE"
	says '^  pacman -S --needed clang lld compiler-rt pahole$' scripts/packages fuzz
	echo ID=ubuntu >"$OS_RELEASE"
	says '^apt-get .* install .* chromium-browser ' scripts/packages test
}

run_tests
