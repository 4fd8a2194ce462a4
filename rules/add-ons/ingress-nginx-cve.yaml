id: ingress-nginx-cve
summary: This ingress-nginx lets an attacker run code in a controller that can read every Secret
severity: warning
target: container
fragments: true
data:
  ranges:
    - {fixed: "1.13.9"}
    - {from: "1.14.0", fixed: "1.14.5"}
    - {from: "1.15.0", fixed: "1.15.1"}
  needsNoCredentials:
    - {fixed: "1.11.5"}
    - {from: "1.12.0", fixed: "1.12.1"}
each:
  range: "isIngressNginx ? affected(controller, ranges) : []"
let:
  controller: tagVersion(container)
arms:
  - when: size(affected(controller, needsNoCredentials)) > 0
    message: >-
      CVE-2025-1974 lets any pod that reaches the admission webhook run code in ingress-nginx {{ controller }}, which by
      default can read every Secret (this and later holes are fixed in {{ range.fixed }})
  - message: >-
      whoever may write an Ingress can run code in ingress-nginx {{ controller }}, which by default can read every
      Secret (CVE-2026-4342, fixed in {{ range.fixed }})
at: container.image
objectsTo: "[_imageWithoutTag(container)] + affected(controller, needsNoCredentials).map(r, 'CVE-2025-1974')"
help: >-
  update to 1.15.1, the last release, unless your vendor has backported the fixes; then plan a move to another
  controller

note:
  title: Remote code execution in ingress-nginx, CVE-2025-1974
  fieldNotes:
    - heading: Kubernetes の脆弱性報告用の Placeholder Issue
      date: 2025-03-24
      otherSubject: true
  url: https://github.com/kubernetes/kubernetes/issues/131009
  what: >-
    An attacker takes over the controller, and with it its service account. In a default installation that opens all
    Secrets in the cluster.
  why: >-
    CVE-2025-1974 takes nothing more than a connection to the admission webhook from the pod network. A series of later
    holes, ending with CVE-2026-4342, can be used by anyone who is allowed to write an Ingress.
  versions: >-
    Below 1.13.9, 1.14.0 to 1.14.4, and 1.15.0. CVE-2025-1974 is in those below 1.11.5 and in 1.12.0. The releases that
    fixed it, 1.11.5 and 1.12.1, have the later holes. A vendor's rebuild under another image name is not recognised.
  fix: >-
    Update to 1.15.1, reading the changes of each minor version on the way and replacing any pinned digest. That closes
    these holes and does not make it safe: its nginx, 1.27.1, is reported to have CVE-2026-42945 (unconfirmed), and no
    fix will follow. See ingress-nginx-retired.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/131009
    - https://github.com/kubernetes/kubernetes/issues/131007
    - https://github.com/kubernetes/kubernetes/issues/136678
    - https://github.com/kubernetes/kubernetes/issues/137893

examples:
  - name: open to any pod
    container: |
      image: registry.k8s.io/ingress-nginx/controller:v1.12.0  # <- warning: CVE-2025-1974 lets any pod
  - name: the last release
    container: |
      image: registry.k8s.io/ingress-nginx/controller:v1.15.1
  - name: the bounds of each range
    podSpec: |
      containers:
        - {name: a, image: "ingress-nginx/controller:v1.11.4"}  # <- warning: CVE-2025-1974
        - {name: b, image: "ingress-nginx/controller:v1.11.5"}  # <- warning: CVE-2026-4342, fixed in 1.13.9
        - {name: c, image: "ingress-nginx/controller:v1.12.1"}  # <- warning: CVE-2026-4342
        - {name: d, image: "ingress-nginx/controller-chroot:v1.13.8"}  # <- warning: fixed in 1.13.9
        - {name: e, image: "ingress-nginx/controller:v1.13.9"}
        - {name: f, image: "mirror.example.com:5000/k8s/ingress-nginx/controller:v1.14.4"}  # <- warning: in 1.14.5
        - {name: g, image: "ingress-nginx/controller:v1.14.5"}
        - {name: h, image: "${REGISTRY}/ingress-nginx/controller:v1.15.0"}  # <- warning: fixed in 1.15.1
  - name: other images, and no version
    podSpec: |
      containers:
        - {name: certgen, image: "registry.k8s.io/ingress-nginx/kube-webhook-certgen:v1.5.1"}
        - {name: f5, image: "nginx/nginx-ingress:1.12.0"}
        - {name: rebuild, image: "example.com/my-ingress-nginx/controller:v1.12.0"}
        - {name: templated, image: "registry.k8s.io/ingress-nginx/controller:${TAG}"}
