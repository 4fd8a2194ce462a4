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
  sarif-file:
    description: Also write SARIF to this file
    default: ""
  binary:
    description: An installed kubectl-pitfalls to use. Without it, the action builds its own source once and caches the result
    default: ""

runs:
  using: composite
  steps:
    - id: source
      if: inputs.binary == ''
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        hash=$(find Cargo.* build.rs src rules -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "key=kubectl-pitfalls-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-}-$hash" >> "$GITHUB_OUTPUT"

    - id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ runner.temp }}/kubectl-pitfalls

    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/kubectl-pitfalls"

    # Saved before the scan, since a job that fails saves no cache at its end.
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ runner.temp }}/kubectl-pitfalls

    - shell: bash
      env:
        BINARY: ${{ inputs.binary }}
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        set -f
        # shellcheck disable=SC2206 # the flags are meant to be split
        command=(scan -o github --report "markdown=$GITHUB_STEP_SUMMARY" $ARGS)
        if [[ -n $SARIF_FILE ]]; then command+=(--report "sarif=$SARIF_FILE"); fi
        # With no path at all, the scan would turn to a cluster.
        while IFS= read -r path; do
          if [[ -n $path ]]; then command+=("--filename=$path"); fi
        done <<< "${PATHS:-.}"
        "${BINARY:-$RUNNER_TEMP/kubectl-pitfalls/bin/kubectl-pitfalls}" "${command[@]}"
