# Sourced by the launcher in a checkout, and by bin/package. Finds a JDK and a build of the present
# sources, which it makes if there is none, and sets unspool_jdk, unspool_build and what jvm.bash lists.
# shellcheck disable=SC2154 # the caller sets unspool_root

# shellcheck source=libexec/jdk.bash
. "$unspool_root/libexec/jdk.bash"
unspool_find_jdk "$unspool_root/target/launcher/jdk" || exit 1

unspool_sources=("$unspool_root"/{pom.xml,.mvn,libexec,{core,cli}/{pom.xml,src/main}})
unspool_caches_name=caches${unspool_jdk//\//_}-$unspool_jdk_version

# A build is kept in the checkout, or else for the user. `current` names the latest.
unspool_places=("$unspool_root/target/launcher")
[[ ${XDG_CACHE_HOME:-${HOME-}} ]] && unspool_places+=("${XDG_CACHE_HOME:-$HOME/.cache}/unspool/${unspool_root//\//_}")
unspool_scratch=${TMPDIR:-/tmp}
[[ $unspool_scratch == /* ]] || unspool_scratch=$PWD/$unspool_scratch
unspool_places+=("$unspool_scratch/unspool-$EUID${unspool_root//\//_}")

unspool_find_build() {
  for unspool_place in "${unspool_places[@]}"; do
    [[ $unspool_place == "${unspool_places[0]}" || (-O $unspool_place && ! -L $unspool_place) ]] &&
      [[ -r $unspool_place/current ]] && read -r unspool_build <"$unspool_place/current" &&
      unspool_build=$unspool_place/$unspool_build && [[ -e $unspool_build/$unspool_caches_name ]] &&
      [[ -z $(command -p find "${unspool_sources[@]}" -cnewer "$unspool_place/current" -print -quit 2>&1) ]] &&
      return 0
  done
  return 1
}
# shellcheck source=libexec/build.bash
unspool_find_build || unspool_build=$(. "$unspool_root/libexec/build.bash" </dev/null) || exit 1

unspool_use_build "$unspool_jdk" "$unspool_build" "$unspool_caches_name"
