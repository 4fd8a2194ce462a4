id: frozen-registry
summary: The image comes from a Kubernetes registry that is frozen or gone
target: container
fragments: true
preflight: {freshNode: reference.startsWith('gcr.io/kubebuilder/'), advice: otherwise}
data:
  frozen: [k8s.gcr.io/, gcr.io/google_containers/, gcr.io/google-containers/]
let:
  reference: container.?image.orValue('')
at: container.image
objectsTo: _imageWithoutTag(container)
arms:
  - each: {prefix: frozen}
    let:
      moved: "'registry.k8s.io/' + reference.substring(size(prefix))"
    when: reference.startsWith(prefix)
    severity: warning
    message: "{{ prefix }} has been frozen since April 2023, so this pull depends on an old name being kept alive"
    label: frozen
    help: use {{ moved }}
    fix:
      - replace: container.image
        value: moved
        risk: firewalls and image policies must allow registry.k8s.io
  - when: reference.startsWith('gcr.io/kubebuilder/')
    severity: error
    message: gcr.io/kubebuilder no longer serves its images, so the pod fails on any node that has not cached this one
    label: gone
    help: >-
      look for the image elsewhere: some tags of kube-rbac-proxy are at registry.k8s.io/kubebuilder, and nothing else is
      known to be

note:
  title: Kubernetes images have moved to registry.k8s.io
  fieldNotes:
    - heading: KubeCon Japan Day 2 の個人的に気になるセッションと初学者向けのセッション
      date: 2025-06-02
      otherSubject: true
  url: https://github.com/kubernetes/website/pull/39214
  what: >-
    A pull of gcr.io/kubebuilder/kube-rbac-proxy, a sidecar of many operators, fails with "not found". Pulls from
    k8s.gcr.io still work, but only through a redirect.
  why: >-
    The Kubernetes project froze k8s.gcr.io on 2023-04-03 in favour of registry.k8s.io. gcr.io/google_containers and
    gcr.io/google-containers are still older names of it, and whether they work today is unconfirmed.
  versions: All.
  fix: >-
    Put registry.k8s.io in place of a frozen name. First check that your firewalls and image policies allow the new
    host. Of gcr.io/kubebuilder, only some tags of kube-rbac-proxy are known to be at registry.k8s.io/kubebuilder
    (v0.6.0 is not), so there is no edit: check that yours is, or upgrade the operator.
  sources:
    - https://github.com/kubernetes/website/pull/39214
    - https://github.com/kubernetes/k8s.io/pull/6690
    - https://github.com/cert-manager/aws-privateca-issuer/pull/459

examples:
  - name: an operator's proxy
    container: |
      image: gcr.io/kubebuilder/kube-rbac-proxy:v0.16.0  # <- error: no longer serves
  - name: its new home
    container: |
      image: registry.k8s.io/kubebuilder/kube-rbac-proxy:v0.16.0
  - name: the frozen names
    podSpec: |
      containers:
        - {name: a, image: "k8s.gcr.io/pause:3.6"}  # <- warning: k8s.gcr.io/ has been frozen
        - {name: b, image: "gcr.io/google_containers/pause:3.0"}  # <- warning: gcr.io/google_containers/
  - name: a mirror and another project
    podSpec: |
      containers:
        - {name: a, image: "mirror.example.com/k8s.gcr.io/pause:3.6"}
        - {name: b, image: "gcr.io/distroless/static:nonroot"}
