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
    debuginfod mold nodejs chromium firefox-esr golang-go musl-tools zstd xz-utils shellcheck bolt-15 autofdo g++-11 zsh mandoc patchelf \
    gcc-i686-linux-gnu libc6-dev-i386-cross g++-aarch64-linux-gnu gcc-arm-linux-gnueabihf \
    libc6-dev-armhf-cross python3-capstone python3-pyelftools ocaml-nox tmux
  command -v npm >/dev/null || install_packages npm # some packages of Node bring their own
  install_toolchains llvm gcc gcc15 gcc14 gcc13 go go1.20 py3.10 py3.12 py3.13 py3.14 py3.14t
  # shellcheck source=libexec/jdk.bash
  . libexec/jdk.bash
  unspool_find_jdk 2>/dev/null || { install_packages openjdk-25-jdk-headless && unspool_find_jdk; }
}

# Installs those named of the current compilers and runtimes, and of the older ones whose formats differ, each in
# $TOOLCHAINS/NAME/bin. Tests and benchmarks look for them there. It takes micromamba.
install_toolchains() {
  export TOOLCHAINS=${TOOLCHAINS:-$HOME/.cache/unspool-toolchains}
  local name packages
  command -v micromamba >/dev/null || return 0
  while read -r name packages; do
    [[ ! -d $TOOLCHAINS/$name/bin && " $* " == *" $name "* ]] || continue
    echo "installing $packages" >&2
    # shellcheck disable=SC2086 # a list of words
    micromamba create -y -q -p "$TOOLCHAINS/$name" -c conda-forge $packages >/dev/null </dev/null ||
      echo "$name could not be installed" >&2
  done <<'END'
llvm clang=22 clangxx=22 lld=22 llvm-tools=22 compiler-rt=22 llvm-openmp=22
gcc gcc=16 gxx=16 binutils
gcc15 gcc=15 gxx=15
gcc14 gcc=14 gxx=14
gcc13 gcc=13 gxx=13
go go-nocgo=1.26
go1.20 go-nocgo=1.20
py3.10 python=3.10
py3.12 python=3.12
py3.13 python=3.13
py3.14 python=3.14
py3.14t python-freethreading=3.14
END
}
