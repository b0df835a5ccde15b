# Shared by the scripts that fetch from the distribution. apt runs on private lists, so it needs no
# root, leaves the machine's set-up alone, and still checks the signatures.
# shellcheck shell=bash

# Usage: private_apt deb|deb-src PATH [OPTIONS OF apt-get update]
# Sets `work` to a directory beside PATH that goes at exit, and `apt` to the command. Calls give_up.
private_apt() {
  command -v apt-get >/dev/null || give_up "this machine has no apt to fetch it with"
  local suite
  # shellcheck disable=SC1091
  suite=$(. /etc/os-release && echo "${VERSION_CODENAME:-}")

  mkdir -p "$(dirname "$2")"
  work=$(mktemp -d "$2.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  work=$(cd "$work" && pwd)
  mkdir -p "$work"/{lists/partial,parts,cache,tree}

  # Debian unstable calls itself by the name of the next release, and apt calls it otherwise.
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' |
    awk -v kind="$1" -v suite="^($suite|stable|testing|unstable|sid)$" '$2 ~ suite && ($3 == "main" || $3 == "universe") { print kind, $0 }' |
    sort -u >"$work/sources.list"
  [ -s "$work/sources.list" ] || give_up "apt has no mirror configured for '$suite'"

  apt=(apt-get -qq "-oDir::Etc::SourceList=$work/sources.list" "-oDir::Etc::SourceParts=$work/parts"
    "-oDir::State::Lists=$work/lists" "-oDir::Cache=$work/cache" "-oAPT::Sandbox::User=$(id -un)")
  "${apt[@]}" "${@:3}" update >&2 || echo "ridgeline: some package lists could not be read" >&2
}
