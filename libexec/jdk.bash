# Sourced by the launcher and the test command. Finding a JDK here starts no process.

# Sets unspool_jdk, and unspool_jdk_version, if the folder holds a JDK 25 or newer.
unspool_try_jdk() {
  [[ -x $1/bin/java && -x $1/bin/javac && -r $1/release ]] || return 1
  while read -r unspool_jdk_version; do
    if [[ $unspool_jdk_version =~ ^JAVA_VERSION=\"(([0-9]+)[^\"]*) ]] && ((BASH_REMATCH[2] >= 25)); then
      unspool_jdk=$1
      unspool_jdk_version=${BASH_REMATCH[1]}
      return 0
    fi
  done <"$1/release"
  return 1
}

# The last resort is the JDK that the file $1 names: sudo, for one, drops JAVA_HOME and PATH.
# shellcheck disable=SC2120 # the file is optional
unspool_find_jdk() {
  for unspool_jdk in "${JAVA_HOME-}" /usr/lib/jvm/* /opt/java/* "${HOME-}"/.sdkman/candidates/java/*; do
    unspool_try_jdk "$unspool_jdk" && return 0
  done
  unspool_jdk=$(command -p readlink -f "$(command -v java)")
  unspool_try_jdk "${unspool_jdk%/bin/java}" && return 0
  [[ -r ${1-} ]] && read -r unspool_jdk <"$1" && unspool_try_jdk "$unspool_jdk" && return 0
  cat >&2 <<'END'
unspool: no JDK 25 was found in JAVA_HOME, in /usr/lib/jvm or on PATH.
         Install one (Debian 13, Ubuntu: `apt install openjdk-25-jdk-headless`; Fedora:
         `dnf install java-25-openjdk-devel`; anywhere: https://adoptium.net), or set JAVA_HOME.
END
  return 1
}
