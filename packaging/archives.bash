# Sourced by bin/package. Packs $tree, with nothing in the archives that depends on who packs it or when.
# shellcheck disable=SC2154 # bin/package sets the variables

normalise() {
  chmod -R u+w,go-w,a+rX,a-st "$1"
  find "$1" -exec touch -h -d "@$SOURCE_DATE_EPOCH" {} +
}

deliver() {
  mv "$scratch/$1" "$out" && echo "$out/$1"
}

pack_tarball() {
  normalise "$tree"
  tar -C "$scratch" -c --format=ustar --sort=name --owner=0 --group=0 --numeric-owner "$name" |
    gzip -n >"$scratch/$name.tar.gz"
  deliver "$name.tar.gz"
}

# What the runtime is linked against depends on who built the JDK.
dependencies() {
  local needs
  needs=$(find "$tree/lib" \( -name '*.so' -o -perm -u+x \) -type f \
    -exec grep -haoE 'GLIBC_2[.0-9]+|libz\.so\.1|libstdc\+\+\.so\.6' {} + | sort -uV)
  printf 'libc6 (>= %s)' "$(sed -n 's/GLIBC_//p' <<<"$needs" | tail -n 1)"
  sed -n 's/libz.*/, zlib1g/p; s/libstdc.*/, libstdc++6/p' <<<"$needs" | tr -d '\n'
}

pack_deb() {
  local root=$scratch/deb architecture file
  architecture=$(dpkg --print-architecture)
  file=unspool_${version}_$architecture.deb
  mkdir -p "$root"/{DEBIAN,usr/{bin,lib/unspool}}
  cp -a "$tree"/{bin,lib,libexec} "$root/usr/lib/unspool"
  cp -a "$tree/share" "$root/usr"
  ln -s ../lib/unspool/bin/unspool "$root/usr/bin/unspool"
  mv "$root"/usr/share/zsh/{site-functions,vendor-completions}
  gzip -9n "$root"/usr/share/man/man1/*
  cp packaging/copyright "$root/usr/share/doc/unspool"
  (cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum) >"$root/DEBIAN/md5sums"
  sed -e "s/@VERSION@/$version/; s/@ARCHITECTURE@/$architecture/; s/@DEPENDS@/$(dependencies)/" \
    -e "s/@SIZE@/$(find "$root/usr" -type f -printf '%s\n' | awk '{ n += $1 } END { print int(n / 1024) }')/" \
    packaging/control >"$root/DEBIAN/control"
  normalise "$root"
  dpkg-deb --root-owner-group -Zgzip -z6 --build "$root" "$scratch/$file" >/dev/null
  deliver "$file"
}
