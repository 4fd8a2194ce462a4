# One process sees all the staged files, so that it can relate them and builds each root once.
# No `types`: any file can feed a root, as _helpers.tpl, Kustomization and a generator's .env do.
- id: kubectl-pitfalls-wheel
  name: kubectl pitfalls
  description: Finds Kubernetes pitfalls in what the staged files deploy. Downloads the release, and needs no compiler.
  entry: kubectl-pitfalls scan --discovered
  language: python
  require_serial: true

- id: kubectl-pitfalls
  name: kubectl pitfalls
  description: Finds Kubernetes pitfalls in what the staged files deploy. Built from source with cargo.
  entry: kubectl-pitfalls scan --discovered
  language: rust
  require_serial: true

- id: kubectl-pitfalls-system
  name: kubectl pitfalls
  description: Finds Kubernetes pitfalls in what the staged files deploy. Uses the kubectl-pitfalls on PATH.
  entry: kubectl-pitfalls scan --discovered
  language: system
  require_serial: true
