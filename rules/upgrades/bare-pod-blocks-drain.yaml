id: bare-pod-blocks-drain
summary: A running Pod with no controller stops the drain of its node
severity:
  info: object.spec.?restartPolicy.orValue('') in ['Never', 'OnFailure']
  warning: otherwise
target: object
kinds: [Pod]
needs: [upgradeTo]
passed: {name: bare Pods, when: "complete('Pod') && size(nodes) > 0"}
preflight: drain
when: >-
  upgradeTo.known() && phaseOf(object) == 'Running' && object.?spec.?nodeName.orValue('') != ''
  && !object.?metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false))
  && annotation(object, 'kubernetes.io/config.mirror') == '' && !isBeingDeleted(object)
  && annotation(object, 'cluster-autoscaler.kubernetes.io/safe-to-evict') != 'true'
at: object.metadata.name
objectsTo: "[]"
message: kubectl drain refuses node {{ object.spec.nodeName }} because of this pod, and with --force nothing brings it back
help: put it in a Deployment or a Job, or delete it first

note:
  title: Pods with no controller block a drain
  url: https://kubernetes.io/docs/reference/kubectl/generated/kubectl_drain/
  what: The upgrade stops at this node, because kubectl drain will not delete a Pod that nothing would make again.
  why: >-
    Only an owner reference with `controller: true` counts. Finished Pods, mirror Pods and those of a custom controller
    are not refused (all observed). A Pod that does not restart for ever may finish first, and gives an info.
  versions: All. The rule runs only with --upgrade-to.
  fix: Give the Pod a controller, or delete it before the upgrade.
  sources:
    - https://kubernetes.io/docs/reference/kubectl/generated/kubectl_drain/

examples:
  - name: nothing would bring it back
    upgradeTo: "1.35"
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: debug  # <- warning: refuses node n1
      spec:
        nodeName: n1
        containers: [{name: app, image: "example.com/app:1.0"}]
      status: {phase: Running}
  - name: it has a controller
    upgradeTo: "1.35"
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        ownerReferences:
          - {apiVersion: example.com/v1, kind: Database, name: db, uid: 3f1c9a52, controller: true}
      spec:
        nodeName: n1
        containers: [{name: app, image: "example.com/app:1.0"}]
      status: {phase: Running}
  - name: it may finish first
    upgradeTo: "1.35"
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: migration  # <- info: refuses node n1
      spec:
        nodeName: n1
        restartPolicy: Never
        containers: [{name: app, image: "example.com/app:1.0"}]
      status: {phase: Running}
