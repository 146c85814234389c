#!/usr/bin/env bash
# Runs the Maven of .mvn/wrapper/maven-wrapper.properties on JDK 25, downloading that Maven on first use.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
JAVA_HOME=$("$root/cnf/find-jdk")
export JAVA_HOME

setting() { sed -n "s/^$1=//p" "$root/.mvn/wrapper/maven-wrapper.properties" | tr -d '\r'; }

url=$(setting distributionUrl)
[[ -z ${MVNW_REPOURL:-} ]] || url=$MVNW_REPOURL/org/apache/${url#*/org/apache/}
cache=${MAVEN_USER_HOME:-$HOME/.m2}/wrapper/weft
maven=$cache/$(basename "$url" -bin.tar.gz)

if [[ ! -d $maven ]]; then
  mkdir -p "$cache"
  download=$(mktemp -d "$cache/download.XXXXXX")
  trap 'rm -rf "$download"' EXIT
  curl -fsSL "$url" -o "$download/maven.tar.gz"
  sum=$(sha512sum "$download/maven.tar.gz" 2>/dev/null || shasum -a 512 "$download/maven.tar.gz")
  if [[ ${sum%% *} != "$(setting distributionSha512Sum)" ]]; then
    echo "mvnw: $url does not have the expected checksum" >&2
    exit 1
  fi
  tar -xzf "$download/maven.tar.gz" -C "$download"
  [[ -d $maven ]] || mv "$download/${maven##*/}" "$cache"
  rm -rf "$download"
fi
exec "$maven/bin/mvn" "$@"
