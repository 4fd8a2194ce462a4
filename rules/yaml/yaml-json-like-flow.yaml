id: yaml-json-like-flow
summary: Older kubectl takes YAML that starts with a brace for JSON
severity: warning
target: source
fragments: true
when: remark.kind == 'not-json' && kubeVersion.below('1.33')
at: remark.at
message: kubectl {{ kubeVersion.release() }} reads a file that starts with a brace as JSON, and stops here
label: not JSON
help: start the file with a `---` line, or make it strict JSON
fix:
  - when: remark.mendable
    prepend: remark.other
    text: "---"

note:
  title: Better handling of YAML that tastes like JSON
  fieldNotes:
    - heading: Better handling of YAML that tastes like JSON
      date: 2025-03-16
  url: https://github.com/kubernetes/kubernetes/pull/130666
  what: >-
    Valid YAML fails with "invalid character". Any objects before that place have been applied by then.
  why: >-
    The decoder picks JSON if a file begins with a brace, and used not to try YAML afterwards. A comment, an unquoted
    key, a trailing comma, single quotes or a --- line is then an error.
  versions: >-
    kubectl up to 1.32, and programs built on its decoder. The client's version decides; the rule takes the cluster's
    for it, and so only warns.
  fix: Put a --- line at the top of the file.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/130666
    - https://github.com/kubernetes/kubernetes/issues/78946

examples:
  - name: flow style from the first character
    kubeVersion: "1.32"
    manifest: |
      {
        apiVersion: v1,  # <- warning: kubectl 1.32 reads a file that starts with a brace as JSON
        kind: ConfigMap,
        metadata: {name: settings},
      }
  - name: a separator makes it YAML
    kubeVersion: "1.32"
    manifest: |
      ---
      {
        apiVersion: v1,
        kind: ConfigMap,
        metadata: {name: settings},
      }
  - name: strict JSON
    kubeVersion: "1.32"
    manifest: |
      {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}}
  - name: a newer kubectl falls back to YAML
    kubeVersion: "1.34"
    manifest: |
      {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
