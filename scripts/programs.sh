# shellcheck shell=bash
# Sourced from the repository's root. `provide PROGRAM...` takes each from KUBEBUILDER_ASSETS or PATH, else installs it
# under target/ from conda-forge, and leaves in `missing` those that it could not get.

readonly kubernetes=1.34
readonly prefix=$PWD/target/kubernetes-$kubernetes
export PATH=${KUBEBUILDER_ASSETS:+$KUBEBUILDER_ASSETS:}$PATH:$prefix/bin

package_of() {
  case $1 in
    kubelet | kube-*) echo "kubernetes-server=$kubernetes" ;;
    kubectl) echo "kubernetes-client=$kubernetes" ;;
    helm) echo kubernetes-helm ;;
    *) echo "$1" ;;
  esac
}

find_missing() {
  local program
  missing=()
  for program in "$@"; do
    command -v "$program" >/dev/null || missing+=("$program")
  done
}

install_missing() {
  local client program verb=create packages=()
  for program in "${missing[@]}"; do packages+=("$(package_of "$program")"); done
  for client in micromamba mamba conda; do
    command -v "$client" >/dev/null || continue
    [[ ! -d $prefix/conda-meta ]] || verb=install
    echo "Installing ${packages[*]} in $prefix with $client" >&2
    "$client" "$verb" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      "${packages[@]}" >&2 && return
    echo "$client could not install them." >&2
  done
}

provide() {
  find_missing "$@"
  # The tests compare with this kubectl. Another reads some YAML differently, and a vendor's wrapper sends more requests.
  if [[ " $* " == *" kubectl "* && $(kubectl version --client 2>/dev/null) != *"Client Version: v$kubernetes."* ]]; then
    [[ -x $prefix/bin/kubectl || " ${missing[*]} " == *" kubectl "* ]] || missing+=(kubectl)
    PATH=$prefix/bin:$PATH
  fi
  if ((${#missing[@]})); then
    install_missing
    find_missing "$@"
  fi
}
