# Sourced by the test command and by CI.

# Installs those of these Debian packages that are absent. Where that fails, the tests that need
# them are skipped and say so.
install_packages() {
  local package absent=() as_root=()
  command -v apt-get >/dev/null || return 0
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || absent+=("$package")
  done
  ((${#absent[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "installing ${absent[*]}" >&2
  "${as_root[@]}" apt-get update -qq || return 0
  mapfile -t absent < <(apt-cache policy "${absent[@]}" | awk '/^[^ ]/ { name = $1 } /Candidate: [^(]/ { print substr(name, 1, length(name) - 1) }')
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${absent[@]}" >/dev/null ||
    echo "some packages could not be installed" >&2
}

# All that the gates and the tests need. Sets unspool_jdk.
install_for_tests() {
  install_packages maven gcc g++ libc6-dev libc6-dbg binutils linux-perf clang lld llvm elfutils dwz \
    debuginfod mold nodejs chromium golang-go musl-tools zstd xz-utils shellcheck bolt-15 autofdo zsh mandoc patchelf \
    gcc-i686-linux-gnu libc6-dev-i386-cross g++-aarch64-linux-gnu gcc-arm-linux-gnueabihf \
    libc6-dev-armhf-cross python3-capstone python3-pyelftools ocaml-nox
  command -v npm >/dev/null || install_packages npm # some packages of Node bring their own
  # shellcheck source=libexec/jdk.bash
  . libexec/jdk.bash
  unspool_find_jdk 2>/dev/null || { install_packages openjdk-25-jdk-headless && unspool_find_jdk; }
}
