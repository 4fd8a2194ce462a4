name: kubectl pitfalls
description: Finds the Kubernetes pitfalls that pass validation and bite later, and annotates their lines
branding: {icon: alert-triangle, color: orange}

inputs:
  paths:
    description: Files and folders to scan, one on each line
    default: .
  args:
    description: Further flags of `scan`, split at white space
    default: ""
  since:
    description: Report only what has changed since this revision. `auto` is the base of a pull request; empty is none
    default: auto
  sarif-file:
    description: Also write SARIF to this file
    default: ""
  binary:
    description: An installed kubectl-pitfalls to use. Without it, the action downloads its release
    default: ""

runs:
  using: composite
  steps:
    - id: download
      if: inputs.binary == ''
      shell: bash
      # A composite action gets this value only through `env`. It is empty in a vendored copy.
      env:
        REPOSITORY: ${{ github.action_repository }}
      run: |
        if [[ -z $REPOSITORY ]]; then
          echo "vendored=true" >> "$GITHUB_OUTPUT"
          exit
        fi
        version=v$(sed -n 's/^version = "\(.*\)".*/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
        platform=$(tr '[:upper:]' '[:lower:]' <<< "$RUNNER_OS-$RUNNER_ARCH" | sed 's/macos/darwin/; s/x64/amd64/')
        url=$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$version/kubectl-pitfalls-$version-$platform.tar.gz
        mkdir -p "$RUNNER_TEMP/kubectl-pitfalls/bin"
        cd "$RUNNER_TEMP/kubectl-pitfalls/bin"
        if ! curl --fail --silent --show-error --location --retry 3 --output ../archive.tar.gz "$url"; then
          echo "::error::$REPOSITORY has no release $version for $platform. Pass the input \`binary\`, or vendor the action."
          exit 1
        fi
        tar -xzf ../archive.tar.gz

    # A vendored copy has no releases, so it builds its source once and caches the result.
    - id: source
      if: steps.download.outputs.vendored == 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        hash=$(find Cargo.* build.rs src rules -type f | LC_ALL=C sort | xargs git hash-object | git hash-object --stdin)
        echo "key=kubectl-pitfalls-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-}-$hash" >> "$GITHUB_OUTPUT"

    - id: cache
      if: steps.source.outputs.key != ''
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ runner.temp }}/kubectl-pitfalls

    - if: steps.source.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      # rustup would otherwise take the rust-toolchain.toml of the checkout around this folder.
      env:
        RUSTUP_TOOLCHAIN: stable
      run: cargo install --locked --path . --root "$RUNNER_TEMP/kubectl-pitfalls" --target-dir "$RUNNER_TEMP/pitfalls-build"

    # Saved before the scan, since a job that fails saves no cache at its end.
    - if: steps.source.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ runner.temp }}/kubectl-pitfalls

    - id: scan
      shell: bash
      env:
        BINARY: ${{ inputs.binary }}
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        SINCE: ${{ inputs.since }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        set -f
        if [[ $SINCE == auto && $GITHUB_EVENT_NAME != pull_request ]]; then
          SINCE=
        elif [[ $SINCE == auto ]]; then
          SINCE=origin/$GITHUB_BASE_REF
          # The default checkout is the merge commit alone. Its first parent is the base.
          if [[ $(git rev-parse HEAD 2> /dev/null) == "$GITHUB_SHA" ]]; then
            SINCE=HEAD^1
            git cat-file -e "$SINCE" 2> /dev/null || git fetch --quiet --no-tags --depth=2 origin "$GITHUB_SHA" || true
          fi
          if ! git merge-base "$SINCE" HEAD &> /dev/null; then
            echo "::warning::The checkout lacks the base, so every finding is reported and the rules about changes do not run. Give actions/checkout \`fetch-depth: 0\`."
            SINCE=
          fi
        fi
        # shellcheck disable=SC2206 # the flags are meant to be split
        command=(scan -o github --report "markdown=$GITHUB_STEP_SUMMARY" ${SINCE:+"--since=$SINCE"} $ARGS)
        if [[ -n $SARIF_FILE ]]; then command+=(--report "sarif=$SARIF_FILE"); fi
        # With no path at all, the scan would turn to a cluster.
        while IFS= read -r path; do
          if [[ -n $path ]]; then command+=("--filename=$path"); fi
        done <<< "${PATHS:-.}"
        "${BINARY:-$RUNNER_TEMP/kubectl-pitfalls/bin/kubectl-pitfalls}" "${command[@]}"
