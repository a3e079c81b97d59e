#!/usr/bin/env bash
# Installs a package from build.sh in a bare Debian 12, and uses each part of it there. It needs root, for chroot.
[[ $# == 1 && -f $1 ]] || { echo "Usage: $0 PACKAGE.deb" >&2 && exit 2; }
package=$(realpath "$1")
source "$(dirname "$0")/../setup.sh"
((EUID == 0)) || { echo "This needs root, for chroot." >&2 && exit 2; }

install_packages debootstrap
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
debootstrap --variant=minbase bookworm "$root" >/dev/null
cp /etc/hosts "$root/etc"
cp "$package" "$root/tmp/simgpu.deb"
cp -r examples tests/programs/{check.h,thrust_and_cub.cu} tools/deb/use.sh "$root/tmp"
# The mounts end with their namespace.
unshare --mount --fork sh -c 'mount -t proc proc "$0/proc" && exec chroot "$0" env -i PATH=/usr/sbin:/usr/bin HOME=/root bash /tmp/use.sh' "$root"
