id: annotation-ignored
summary: A pod annotation that Kubernetes once obeyed no longer does anything
target: podSpec
needs: [kubeVersion]
when: size(_podAnnotations) > 0
arms:
  - each:
      row: ignored
      key: _podAnnotations.filter(key, key.startsWith(row.key.replace('*', '')))
    let:
      ignored: table('_pod-annotations').filter(it, _hasReached(_targetOrNewest, it.ignored_from))
      isForOne: row.key.endsWith('*')
      covered: "isForOne ? containers.filter(c, key == row.key.replace('*', c.?name.orValue(''))) : containers"
      path: row.field.split('.')
      hasField(holder): "size(path) == 1 ? path[0] in holder : path[1] in holder[?path[0]].orValue({})"
    when: >-
      (isForOne || key == row.key) && _podAnnotations[key] != 'unconfined'
      && !hasField(podSpec) && !covered.all(c, hasField(c))
    severity:
      warning: row.severity == 'warning' && row.unconfirmed == '-'
      info: otherwise
    at: _podAnnotations[key]
    message: >-
      this annotation is ignored from {{ row.ignored_from }}, so it gives the {{ isForOne ? 'container' : 'pod' }} no
      {{ row.gives }}
    help: set {{ row.field }} instead

note:
  title: Pod annotations that are ignored
  url: https://kubernetes.io/docs/reference/labels-annotations-taints/
  what: The manifest reads as hardened, or as critical, and the pod runs with no seccomp profile or priority.
  why: >-
    These alpha annotations were replaced by fields. For a while the server copied the seccomp annotations into the
    fields. Now it only warns, and the stored pod has no profile (observed).
  versions: The seccomp annotations from 1.27, and critical-pod from 1.16. With no version given, the newest is assumed.
  fix: Write securityContext.seccompProfile or priorityClassName, and delete the annotation.
  sources:
    - https://kubernetes.io/docs/reference/labels-annotations-taints/

examples:
  - name: no profile is applied
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
        annotations:
          seccomp.security.alpha.kubernetes.io/pod: runtime/default  # <- warning: gives the pod no seccomp profile
      spec:
        containers: [{name: app, image: "example.com/app:1.0"}]
  - name: the field is set too
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
        annotations:
          seccomp.security.alpha.kubernetes.io/pod: runtime/default
      spec:
        securityContext: {seccompProfile: {type: RuntimeDefault}}
        containers: [{name: app, image: "example.com/app:1.0"}]
  - name: for single containers, and for a priority
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
        annotations:
          container.seccomp.security.alpha.kubernetes.io/app: runtime/default  # <- warning: gives the container no
          container.seccomp.security.alpha.kubernetes.io/debug: unconfined
          container.seccomp.security.alpha.kubernetes.io/gone: runtime/default
          container.seccomp.security.alpha.kubernetes.io/proxy: runtime/default
          scheduler.alpha.kubernetes.io/critical-pod: ""  # <- info: gives the pod no priority
      spec:
        containers:
          - {name: app, image: "example.com/app:1.0"}
          - {name: debug, image: "example.com/app:1.0"}
          - {name: proxy, image: "example.com/app:1.0", securityContext: {seccompProfile: {type: RuntimeDefault}}}
