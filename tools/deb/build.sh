#!/usr/bin/env bash
# Builds simgpu, and packs it for this system as build/simgpu_VERSION_ARCHITECTURE.deb. The last line is that path.
# An argument names a Meson build folder to pack in place of build/.
source "$(dirname "$0")/../setup.sh"

install_packages "${build_packages[@]}"
folder=${1:-build}
[[ -f $folder/build.ninja ]] || meson setup "$folder" -Dunity=on -Dunity_size=30
install_cccl "$folder"
ninja -C "$folder" simgpu simgpu.1

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/simgpu
mkdir -p "$root/DEBIAN"
umask 022

# An installed copy finds its parts by relative paths, so it is moved to /usr from whatever prefix the build has.
meson install -C "$folder" --no-rebuild --quiet --strip --destdir "$work/stage"
command=$(find "$work/stage" -path '*/bin/simgpu')
mv "${command%/bin/simgpu}" "$root/usr"
libraries=$(dirname "$(find "$root/usr" -name libsimgpu_cudart.so)")
cp -rL "$folder/cccl" "$libraries/simgpu"
gzip -9n "$root/usr/share/man/man1/simgpu.1"
mkdir -p "$root/usr/share/doc/simgpu"
cp -r README.md CHANGELOG.md docs examples "$root/usr/share/doc/simgpu"
chmod -R u=rwX,go=rX "$root"

[[ $("$root/usr/bin/simgpu" --version) =~ ^simgpu\ ([0-9.]+)\ \(LLVM\ ([0-9]+) ]] ||
  { echo "The package needs a build with the compiler and the simulator." >&2 && exit 1; }
version=${BASH_REMATCH[1]} llvm=${BASH_REMATCH[2]} architecture=$(dpkg --print-architecture)

# dpkg-shlibdeps wants to run in a source package.
printf 'Source: simgpu\n\nPackage: simgpu\nArchitecture: any\n' >"$work/debian/control"
linked=$(cd "$work" && dpkg-shlibdeps -O --warnings=0 -xsimgpu -l"$libraries" "$root/usr/bin/simgpu" "$libraries"/lib*.so)

sed -e "s/@version@/$version/; s/@architecture@/$architecture/; s/@llvm@/$llvm/g" \
  -e "s/@linked@/${linked#*=}/; s/@size@/$(du -ks "$root/usr" | cut -f 1)/" \
  -e "s/@maintainer@/${DEBFULLNAME:-simgpu} <${DEBEMAIL:-root@localhost}>/" tools/deb/control.in >"$root/DEBIAN/control"
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum) >"$root/DEBIAN/md5sums"

package=$(realpath "$folder")/simgpu_${version}_$architecture.deb
dpkg-deb --root-owner-group -Zgzip --build "$root" "$package" >/dev/null
echo "$package"
