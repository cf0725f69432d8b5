# Sourced by bin/package. Fills $tree, the folder that a user unpacks.
# shellcheck disable=SC2154 # bin/package sets the variables

jdk_tool() {
  "$unspool_jdk/bin/$1" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC "${@:2}"
}

add_licences() {
  local jar library folder=$tree/share/doc/unspool/licenses
  mkdir -p "$folder"
  for jar in "$unspool_build"/*.jar; do
    jar=${jar##*/} library=${jar%%-[0-9]*}
    [[ $library == unspool-* ]] && continue
    cp "packaging/licenses/$library.txt" "$folder/${jar%.jar}.txt" ||
      fail "$jar is bundled, so its licence must be in packaging/licenses/$library.txt"
  done
  cp packaging/licenses/java-runtime.txt "$folder"
  grep -E '^(IMPLEMENTOR|JAVA_RUNTIME_VERSION|SOURCE|SOURCE_REPO)=' "$unspool_jdk/release" >>"$folder/java-runtime.txt"
}

# jlink refuses a jar that has no module descriptor. It gets an open one, or its class loader would
# hide its resources from it.
describe_module() {
  local folder source
  folder=$(mktemp -d "$scratch/descriptor.XXXXXX")
  jdk_tool jdeps --generate-open-module "$folder" "$1" >/dev/null
  source=$(find "$folder" -name module-info.java)
  jdk_tool javac -nowarn --patch-module "$(basename "${source%/*}")=$1" -d "$folder" "$source"
  jdk_tool jar --update --file "$1" -C "$folder" module-info.class
}

# Our modules go into the runtime's image, not beside it: the JVM ties a cache to the modification
# time of a jar, which a copy may lose, but only to the size of the image. The JDK's modules are
# those that ours require, and the compiler holds us to that list.
add_program() {
  local jar
  mkdir -p "$scratch/modules" "$tree"/{bin,lib,libexec}
  cp "$unspool_build"/*.jar "$scratch/modules"
  for jar in "$scratch"/modules/*.jar; do
    grep -qaF module-info.class "$jar" || describe_module "$jar"
  done
  jdk_tool jlink --module-path "$scratch/modules" --add-modules dev.unspool.cli --output "$tree/lib/runtime" \
    --no-header-files --no-man-pages --exclude-resources 'regex:/com.github.luben.zstd_jni/.*\.(so|dll|dylib)'
  rm "$tree/lib/runtime/bin/keytool"
  cp "$unspool_build/libzstd-jni.so" "$tree/lib"
  cp bin/unspool "$tree/bin"
  cp libexec/jvm.bash "$tree/libexec"
}

add_documents() {
  local share=$tree/share
  mkdir -p "$share"/{man/man1,bash-completion/completions,zsh/site-functions}
  "$unspool_java" "${unspool_flags[@]}" "$unspool_classes.Manual" "$share/man/man1"
  "$tree/bin/unspool" completion bash >"$share/bash-completion/completions/unspool"
  "$tree/bin/unspool" completion zsh >"$share/zsh/site-functions/_unspool"
  cp -r README.md CHANGELOG.md CONTRIBUTING.md LICENSE docs "$share/doc/unspool"
}

add_cache() {
  mkdir "$scratch/training"
  unspool_train "$scratch/training" "$unspool_build" >"$scratch/log" 2>&1 ||
    { tail "$scratch/log" >&2 && fail "the start-up cache could not be made"; }
  mv -T "$scratch/training/caches" "$unspool_caches"
  UNSPOOL_JAVA_OPTIONS=-XX:AOTMode=on "$tree/bin/unspool" version >/dev/null || fail "the runtime refuses its start-up cache"
}
