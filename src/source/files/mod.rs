//! Files, folders, stdin, charts and kustomizations, read into an `Input`.
