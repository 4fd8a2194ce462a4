id: secrets-store-sync-cve
summary: secrets-store-sync-controller 0.0.1 can log service account tokens (CVE-2025-7445)
severity: warning
target: container
fragments: true
data:
  fixed: "0.0.2"
when: >-
  imageText(container).matches('(^|/)secrets-store-sync/controller([:@][^/]*)?$') && tagVersion(container).below(fixed)
at: container.image
objectsTo: _imageWithoutTag(container)
message: >-
  secrets-store-sync-controller {{ tagVersion(container) }} can log service account tokens that unlock the secrets in
  your cloud vault (CVE-2025-7445, fixed in {{ fixed }})
help: update to {{ fixed }} or later, and search the old logs for csi.storage.k8s.io/serviceAccount.tokens

note:
  title: CVE-2025-7445
  fieldNotes:
    - heading: "CVE-2025-7445: secrets-store-sync-controller discloses service account tokens in logs"
      date: 2025-09-05
  url: https://github.com/kubernetes/kubernetes/issues/133897
  what: >-
    Someone who may only read the controller's logs can pick up a token there and use it to fetch secrets from the
    cloud provider's vault. The vulnerability is rated medium.
  why: One of the controller's error messages includes the service account tokens that it was handling.
  versions: secrets-store-sync-controller 0.0.1. The Secrets Store CSI driver is another program, and is not reported.
  fix: >-
    Update to 0.0.2 or later. To learn whether a token got out, look for csi.storage.k8s.io/serviceAccount.tokens in the
    logs that you have kept.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/133897

examples:
  - name: the first release
    container: |
      image: registry.k8s.io/secrets-store-sync/controller:v0.0.1  # <- warning: 0.0.1 can log service account tokens
  - name: the fixed release
    container: |
      image: registry.k8s.io/secrets-store-sync/controller:v0.0.2
  - name: another controller
    container: |
      image: example.com/controller:v0.0.1
