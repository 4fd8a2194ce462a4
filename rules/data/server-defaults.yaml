# What the API server stores for a field of a pod or a claim that a manifest leaves out, by the name of its type in
# src/model/types.txt. Writing such a value out, or dropping it, is no change. tests/cluster/changes.rs holds each
# against a real server. The default of imagePullPolicy depends on the image, and is in src/model/change/defaults.rs.
core.v1.PodSpec:
  dnsPolicy: ClusterFirst
  hostIPC: "false"
  hostNetwork: "false"
  hostPID: "false"
  restartPolicy: Always
  schedulerName: default-scheduler
  terminationGracePeriodSeconds: "30"
core.v1.Container:
  stdin: "false"
  stdinOnce: "false"
  terminationMessagePath: /dev/termination-log
  terminationMessagePolicy: File
  tty: "false"
core.v1.ContainerPort: {hostPort: "0", protocol: TCP}
core.v1.Probe:
  failureThreshold: "3"
  initialDelaySeconds: "0"
  periodSeconds: "10"
  successThreshold: "1"
  timeoutSeconds: "1"
core.v1.HTTPGetAction: {path: /, scheme: HTTP}
core.v1.ObjectFieldSelector: {apiVersion: v1}
core.v1.ResourceFieldSelector: {divisor: "0"}
core.v1.VolumeMount: {readOnly: "false"}
core.v1.ConfigMapVolumeSource: {defaultMode: "420"}
core.v1.DownwardAPIVolumeSource: {defaultMode: "420"}
core.v1.ProjectedVolumeSource: {defaultMode: "420"}
core.v1.SecretVolumeSource: {defaultMode: "420"}
core.v1.NFSVolumeSource: {readOnly: "false"}
core.v1.PersistentVolumeClaimVolumeSource: {readOnly: "false"}
core.v1.ServiceAccountTokenProjection: {expirationSeconds: "3600"}
core.v1.PersistentVolumeClaimSpec: {volumeMode: Filesystem}
