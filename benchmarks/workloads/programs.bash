# Real programs. record_NAME records one into $name.data, with the array `options` for `record -g`.
# shellcheck disable=SC2016,SC2034,SC2154,SC2317 # the caller sets root, and calls the functions by name
sources=$root/benchmarks/workloads
programs=(containers gcc numpy x264 openssl postgres node g++ rustc javac javac-fp mono fibers ocaml)
UNSPOOL=$(realpath -s "$(command -v "${UNSPOOL:-$root/bin/unspool}")")
export UNSPOOL
# shellcheck source=libexec/packages.bash
. "$root/libexec/packages.bash"
# shellcheck source=libexec/jdk.bash
. "$root/libexec/jdk.bash"

# The environment is bare because stack dumps hold it.
record() {
  env -i PATH="$PATH" HOME="$HOME" JAVA_HOME="$unspool_jdk" \
    "$UNSPOOL" record -N -g "${options[@]}" -o "$name.data" -- "$@"
}

record_containers() {
  install_packages g++
  g++ -O2 -g -o containers "$root/benchmarks/containers.cpp"
  record ./containers 5
}

record_gcc() {
  record sh -c 'for i in $(seq 150); do gcc -O2 -c -o /dev/null "$0"; done' "$root/examples/nested.c"
}

record_numpy() {
  install_packages python3-numpy libopenblas0-pthread
  record /usr/bin/python3 "$sources/arrays.py"
}

record_x264() {
  install_packages ffmpeg
  record ffmpeg -nostdin -f lavfi -i testsrc2=size=1280x720:duration=8 -c:v libx264 -f null -
}

record_openssl() {
  install_packages openssl
  record bash -ec 'for what in sha512 sha256 "-evp aes-256-gcm" "-evp chacha20" rsa2048 ecdsap256; do
    openssl speed -seconds 1 -bytes 8192 $what
  done'
}

# The server listens only on a socket in its own folder. It refuses to run as root.
record_postgres() {
  install_packages postgresql
  local bin as_user=()
  bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
  cluster=$(mktemp -d)
  trap '[[ ! -e $cluster/postmaster.pid ]] || kill -INT "$(head -n 1 "$cluster/postmaster.pid")"; wait; rm -rf "$cluster"' EXIT
  if ((EUID == 0)); then
    as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)
    chown nobody "$cluster"
  fi
  "${as_user[@]}" "$bin/initdb" --no-sync --no-locale -U bench "$cluster"
  record "${as_user[@]}" "$bin/postgres" -D "$cluster" -k "$cluster" -h '' -p 5432 -F &
  local server=(-h "$cluster" -p 5432 -U bench)
  until "$bin/pg_isready" -q "${server[@]}" -d postgres; do kill -0 $! && sleep 0.2 || return; done
  "$bin/pgbench" "${server[@]}" -i -s 2 postgres
  "$bin/pgbench" "${server[@]}" -c 2 -T 5 postgres
}

record_node() {
  command -v node || install_packages nodejs
  record node "$sources/objects.mjs"
}

record_g++() {
  install_packages g++
  record g++ -O2 -c "$root/benchmarks/containers.cpp"
}

record_rustc() {
  command -v rustc || install_packages rustc
  record rustc -O --edition 2021 "$sources/collections.rs"
}

record_javac() {
  record "$unspool_jdk/bin/javac" "$@" -d classes "$root"/core/src/main/java/dev/unspool/base/{Cursor,Text,Malformed,Failure}.java
}

record_javac-fp() {
  record_javac -J-XX:+PreserveFramePointer
}

record_mono() {
  install_packages mono-mcs mono-runtime
  mcs -optimize -out:words.exe "$sources/Words.cs"
  record mono words.exe
}

record_fibers() {
  install_packages g++ libboost-fiber-dev
  g++ -O2 -o fibers "$sources/fibers.cpp" -lboost_fiber -lboost_context
  record ./fibers
}

record_ocaml() {
  install_packages ocaml-nox
  cp "$sources/maps.ml" . # the compiler writes beside its source
  ocamlopt -o maps maps.ml
  record ./maps
}
