# Sourced by checkout.bash, in a subshell. Prints the folder of a build of the present sources, which
# it makes if there is none: the jars, zstd's library and ahead-of-time caches for this JDK.
# A build is named after the sources' content, since a cache would silently outlive its jar.
# shellcheck disable=SC2154 # the launcher sets the unspool_ variables

fail() {
  printf 'unspool: %s\n' "$*" >&2
  exit 1
}

sources=("${unspool_sources[@]#"$unspool_root/"}")
cd "$unspool_root" || exit
unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS

fingerprint() {
  find "${sources[@]}" -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum | cut -c1-16
}

# Any folder but the checkout's must be our own: another user could have put code in it.
choose_place() {
  for place in "${unspool_places[@]}"; do
    if [[ $place == "${unspool_places[0]}" ]]; then
      mkdir -p "$place" 2>/dev/null && [[ -w $place ]] && return
      key=$(fingerprint)
      [[ -r $place/$key/class-path ]] && echo "$place/$key" && exit
    else
      (umask 077 && mkdir -p "$place" 2>/dev/null) && [[ -O $place && -w $place && ! -L $place ]] && return
    fi
  done
  fail "no folder to build in; none of these can be written: ${unspool_places[*]}"
}

compile() {
  command -v mvn >/dev/null || fail "Maven is needed for the first build: install the package maven"
  echo "unspool: building, which takes a minute the first time" >&2
  local options=(-B -q -Dquick -Dmaven.test.skip) home
  home=$(getent passwd "$EUID" | cut -d: -f6)
  [[ -w $home ]] || options+=("-Dmaven.repo.local=$place/maven")
  # The JVM does not heed TMPDIR, so Maven's temporary files are kept in the scratch folder.
  local tidy="-XX:-UsePerfData -Djava.io.tmpdir=.."
  mkdir "$scratch/tree" "$scratch/build"
  tar -c "${sources[@]}" | tar -x -C "$scratch/tree" --no-same-owner && chmod -R u+w "$scratch/tree"
  (cd "$scratch/tree" && JAVA_HOME=$unspool_jdk MAVEN_OPTS="$tidy ${MAVEN_OPTS-}" mvn "${options[@]}" package) >"$scratch/log" 2>&1 ||
    { cat "$scratch/log" >&2 && fail "the build failed"; }
  (
    cd "$scratch/build" && mv ../tree/cli/target/lib/*.jar . || exit
    printf '@/%s\n' unspool-*.jar [!u]*.jar | paste -sd: >class-path
    machine=$(uname -m)
    "$unspool_jdk/bin/jar" -J-XX:-UsePerfData xf zstd-jni-*.jar "linux/${machine/x86_64/amd64}" && mv linux/*/*.so libzstd-jni.so
    rm -rf linux
    mv -T "$scratch/build" "$build"
  ) || fail "cannot write $build"
}

# If this fails, the folder is left empty, and unspool only starts more slowly.
train() {
  unspool_use_build "$unspool_jdk" "$build" "$unspool_caches_name"
  unspool_train "$scratch" "$build" >/dev/null 2>&1 || rm -f "$scratch"/caches/*
  mv -T "$scratch/caches" "$unspool_caches"
}

umask 022
choose_place
exec 9>"$place/lock" && flock 9
scratch=$(mktemp -d "$place/scratch.XXXXXX") || exit
trap 'rm -rf "$scratch"' EXIT

# `current` is as old as this look at the sources, so a change during the build is seen next time.
: >"$scratch/started"
key=$(fingerprint)
build=$place/$key
[[ -d $build ]] || compile
# Built now, the example has no compiler in its first profile.
examples/nested 0 >/dev/null 2>&1
[[ -e $build/$unspool_caches_name ]] || train
echo "$unspool_jdk" >"$place/jdk"
echo "$key" >"$scratch/current" && touch -r "$scratch/started" "$scratch/current" && mv "$scratch/current" "$place"

# The build before this one may still be running.
touch "$build"
find "$place" -mindepth 1 -maxdepth 1 -type d ! -name maven ! -path "$scratch" -printf '%T@ %p\0' |
  sort -zrn | tail -zn +3 | cut -zd' ' -f2- | xargs -0 rm -rf
echo "$build"
