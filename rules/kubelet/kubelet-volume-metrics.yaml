id: kubelet-volume-metrics
summary: Early 1.34 kubelets export no volume metrics
severity: warning
target: object
kinds: [Node]
data:
  ranges:
    - {from: "1.34.0", fixed: "1.34.2"}
each: {range: "affected(nodeKubelet, ranges)"}
at: object.status.nodeInfo.kubeletVersion
objectsTo: "[]"
message: >-
  kubelet {{ nodeKubelet }} exports no kubelet_volume_stats_* metrics, so alerts on full volumes never fire (fixed in
  {{ range.fixed }})
help: update the kubelet to {{ range.fixed }} or later, unless your vendor has backported the fix

note:
  title: kubelet_volume_stats_* metrics not available in 1.34
  fieldNotes:
    - heading: kubelet_volume_stats_* metrics not available in 1.34
      date: 2025-09-05
  url: https://github.com/kubernetes/kubernetes/issues/133847
  what: >-
    The series for the size and use of volumes disappear, and nothing reports an error. Whatever is built on them, such
    as a disk-full alert or a volume autoscaler, stops reacting.
  why: >-
    Only the first call that registers the kubelet's metrics has an effect. 1.34 brought a second one, and the collector
    for volumes was no longer registered.
  versions: kubelet 1.34.0 and 1.34.1. The server's version plays no part.
  fix: Update the nodes to 1.34.2 or later, and watch the volumes by other means until then.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/133847
    - https://github.com/kubernetes/kubernetes/pull/133890

examples:
  - name: an affected kubelet
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          kubeletVersion: v1.34.1  # <- warning: kubelet 1.34.1 exports no kubelet_volume_stats_*
  - name: the fixed patch
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          kubeletVersion: v1.34.2
  - name: only the kubelet's own version counts
    kubeVersion: "1.34.0"
    server: skip
    manifest: |
      apiVersion: v1
      kind: NodeList
      items:
        - {metadata: {name: a}, status: {nodeInfo: {kubeletVersion: v1.33.5}}}
        - {metadata: {name: b}, status: {nodeInfo: {kubeletVersion: v1.34.0+k3s1}}}  # <- warning: fixed in 1.34.2
        - {metadata: {name: c}, status: {nodeInfo: {kubeletVersion: v1.34.2-eks-ecaa3a6}}}
        - {metadata: {name: d}}
