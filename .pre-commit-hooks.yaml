# One process sees all the staged files, so that it can relate them and renders each chart once.
- id: kubectl-pitfalls
  name: kubectl pitfalls
  description: Finds Kubernetes pitfalls in the staged manifests. Built from source with cargo.
  entry: kubectl-pitfalls scan --discovered
  language: rust
  types_or: [yaml, json]
  require_serial: true

- id: kubectl-pitfalls-system
  name: kubectl pitfalls
  description: Finds Kubernetes pitfalls in the staged manifests. Uses the kubectl-pitfalls on PATH.
  entry: kubectl-pitfalls scan --discovered
  language: system
  types_or: [yaml, json]
  require_serial: true
