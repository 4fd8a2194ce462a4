id: image-volume-unsupported
summary: The cluster or its container runtime cannot mount an image volume
severity:
  error: kubeVersion.below('1.31')
  warning: otherwise
target: podSpec
fragments: true
needs: [kubeVersion]
each:
  volume: podVolumes.filter(v, has(v.image))
let:
  name: volume.?name.orValue('')
  noImageVolumes: allContainerdBelow('2.1.0')
  noSubPaths: allContainerdBelow('2.2.0')
  subPathMounts: >-
    containers.map(c, c.?volumeMounts.orValue([])).flatten().filter(mount,
      mount.?name.orValue('') == name && mount.?subPath.orValue('') + mount.?subPathExpr.orValue('') != '')
at: volume.image
objectsTo: name
arms:
  - when: kubeVersion.below('1.31') && !stored
    message: Kubernetes {{ kubeVersion.release() }} has no image volumes, so "{{ name }}" cannot supply its files
    help: copy the files into an emptyDir with an init container, or upgrade to 1.35
  - when: kubeVersion.below('1.35') && !stored
    message: >-
      by default Kubernetes {{ kubeVersion.release() }} drops volume "{{ name }}" and its mounts without a warning, so
      the pod starts without the files
    help: copy the files into an emptyDir with an init container, turn on the ImageVolume gate, or upgrade to 1.35
  - when: noImageVolumes
    message: every node runs a containerd older than 2.1, which cannot mount image volume "{{ name }}"
    help: copy the files into an emptyDir with an init container, or upgrade containerd to 2.1 (2.2 for sub-paths)
  - when: noSubPaths && size(subPathMounts) > 0
    message: every node runs a containerd older than 2.2, which cannot mount a sub-path of image volume "{{ name }}"
    labels:
      - {at: ["subPathMounts[0].subPath", "subPathMounts[0].subPathExpr"], text: needs containerd 2.2}
    help: mount the whole volume, or upgrade containerd to 2.2

note:
  title: Image volumes graduate to beta
  fieldNotes:
    - heading: "[KEP-4639] Graduate image volume sources to beta"
      date: 2025-03-13
    - heading: Add OCI/Image Volume Source support
      date: 2025-02-19
    - heading: containerd v2.1.0
      date: 2025-05-09
  url: https://github.com/kubernetes/kubernetes/issues/130135
  what: The apply succeeds and the pod runs, but the files that the image was to supply are missing.
  why: >-
    While the ImageVolume gate is off, the API server strips the volume and each mount of it, and says nothing. The
    feature was announced as beta for 1.33, yet that beta was off by default. The node's runtime must support it as
    well. An object that was read from a cluster and still has the volume shows that the gate is on.
  versions: >-
    The field came with 1.31, is on by default from 1.35 and is stable in 1.36. containerd mounts such volumes from
    2.1.0, and their sub-paths from 2.2.0.
  fix: >-
    Upgrade, or turn on the gate. Until then, run the image as an init container that copies its files into an emptyDir.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/130135
    - https://github.com/kubernetes/website/pull/52733
    - https://github.com/containerd/containerd/pull/10579
    - https://github.com/containerd/containerd/commit/cff8184ff

examples:
  - name: beta, but off
    kubeVersion: "1.34"
    podSpec: |
      volumes:
        - name: model
          image:  # <- warning: 1.34 drops volume "model"
            reference: example.com/model:1.0
  - name: an init container copies the files
    kubeVersion: "1.34"
    podSpec: |
      volumes:
        - name: model
          emptyDir: {}
      initContainers:
        - name: copy
          image: example.com/model:1.0
          command: [cp, -r, /model/., /copy]
          volumeMounts: [{name: model, mountPath: /copy}]
  - name: no such field yet
    kubeVersion: "1.30"
    podSpec: |
      volumes:
        - {name: model, image: {reference: "example.com/model:1.0"}}  # <- error: 1.30 has no image volumes
  - name: the runtime is too old
    kubeVersion: "1.35"
    podSpec: |
      volumes:
        - {name: model, image: {reference: "example.com/model:1.0"}}  # <- warning: older than 2.1
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: node-1}
      status:
        nodeInfo: {containerRuntimeVersion: "containerd://2.0.5"}
  - name: the runtime is too old for a sub-path
    kubeVersion: "1.35"
    podSpec: |
      volumes:
        - {name: model, image: {reference: "example.com/model:1.0"}}  # <- warning: older than 2.2
        - {name: whole, image: {reference: "example.com/data:1.0"}}
    container: |
      volumeMounts:
        - {name: model, mountPath: /model, subPath: small}
        - {name: whole, mountPath: /data}
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: node-1}
      status:
        nodeInfo: {containerRuntimeVersion: "containerd://2.1.4"}
  - name: on by default
    kubeVersion: "1.35"
    podSpec: |
      volumes:
        - {name: model, image: {reference: "example.com/model:1.0"}}
