# For tests/cluster/immutable.rs. `{n}` is the number of the change.
bases:
  Deployment: &workload
    apiVersion: apps/v1
    spec:
      selector: {matchLabels: {app: a}}
      template:
        metadata: {labels: {app: a, tier: b}}
        spec: {containers: [{name: app, image: "example.com/app:1"}]}
  DaemonSet: *workload
  ReplicaSet: *workload
  StatefulSet: *workload
  Job:
    apiVersion: batch/v1
    spec:
      template:
        metadata: {labels: {app: a, tier: b}}
        spec: {restartPolicy: Never, containers: [{name: app, image: "example.com/app:1", resources: {requests: {cpu: 500m}}}]}
  CronJob:
    apiVersion: batch/v1
    spec:
      schedule: 0 0 * * *
      jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: "example.com/app:1"}]}}}}
  Service: {apiVersion: v1, spec: {ports: [{port: 80}]}}
  PersistentVolumeClaim: {apiVersion: v1, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
  PersistentVolume: {apiVersion: v1, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}}
  ConfigMap: {apiVersion: v1, immutable: true, data: {a: b}, binaryData: {c: YQ==}}
  Secret: {apiVersion: v1, immutable: true, stringData: {a: b}}
  ResourceQuota: {apiVersion: v1, spec: {hard: {pods: "9"}, scopes: [BestEffort, Terminating]}}
  RoleBinding: &binding
    apiVersion: rbac.authorization.k8s.io/v1
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
  ClusterRoleBinding: *binding
  StorageClass: {apiVersion: storage.k8s.io/v1, provisioner: example.com/a}
  CSIDriver: {apiVersion: storage.k8s.io/v1, spec: {}}
  VolumeAttributesClass: {apiVersion: storage.k8s.io/v1, driverName: a.example.com, parameters: {a: b}}
  PriorityClass: {apiVersion: scheduling.k8s.io/v1, value: 1}
  RuntimeClass: {apiVersion: node.k8s.io/v1, handler: a}
  IngressClass: {apiVersion: networking.k8s.io/v1, spec: {controller: example.com/a}}
  EndpointSlice: {apiVersion: discovery.k8s.io/v1, addressType: IPv4, endpoints: []}
  PodDisruptionBudget: {apiVersion: policy/v1, spec: {maxUnavailable: 1, selector: {matchLabels: {app: a}}}}
  CustomResourceDefinition:
    apiVersion: apiextensions.k8s.io/v1
    metadata: {name: "things.group{n}.example.com"}
    spec:
      group: "group{n}.example.com"
      names: {kind: Thing, plural: things}
      scope: Namespaced
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]

# The kind; the row's path and condition, or `-` for a change that is accepted; the old object; what changes in it.
changes:
  - [Deployment, spec.selector differs, {}, &selector {spec: {selector: {matchLabels: {tier: b}}}}]
  - [Deployment, spec.selector differs, {}, {spec: {selector: {matchLabels: null, matchExpressions: [{key: app, operator: In, values: [a]}]}}}]
  - [DaemonSet, spec.selector differs, {}, *selector]
  - [ReplicaSet, spec.selector differs, {}, *selector]
  - [StatefulSet, spec.selector differs, {}, *selector]
  - [StatefulSet, spec.serviceName differs, {spec: {serviceName: a}}, {spec: {serviceName: b}}]
  - [StatefulSet, spec.podManagementPolicy differs, {}, {spec: {podManagementPolicy: Parallel}}]
  - - StatefulSet
    - spec.volumeClaimTemplates differs
    - &claims {spec: {volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}
    - {spec: {volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1G}}}}]}}
  - - StatefulSet
    - spec.volumeClaimTemplates differs
    - *claims
    - {spec: {volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ""}}]}}
  - [StatefulSet, spec.revisionHistoryLimit differs, {}, {spec: {revisionHistoryLimit: 3}}]
  - [Job, spec.template differs, {}, {spec: {template: {metadata: {labels: {tier: c}}}}}]
  - [Job, spec.selector both-set, {spec: {manualSelector: true, selector: {matchLabels: {app: a}}}}, *selector]
  - [Job, spec.completions both-set, {spec: {completions: 1}}, {spec: {completions: 2}}]
  - [Job, spec.completionMode differs, {spec: {completions: 1}}, {spec: {completionMode: Indexed}}]
  - [Job, spec.podFailurePolicy differs, {}, {spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}}]
  - [Job, spec.backoffLimitPerIndex differs, &indexed {spec: {completions: 2, parallelism: 2, completionMode: Indexed}}, {spec: {backoffLimitPerIndex: 1}}]
  - [Job, spec.successPolicy differs, *indexed, {spec: {successPolicy: {rules: [{succeededCount: 1}]}}}]
  - [Job, spec.managedBy differs, {}, {spec: {managedBy: example.com/a}}]
  - [Service, spec.clusterIP both-set, {spec: {clusterIP: 127.96.0.21}}, {spec: {clusterIP: 127.96.0.22}}]
  - [Service, spec.clusterIP differs, {}, &headless {spec: {clusterIP: None}}]
  - [Service, spec.type differs, *headless, {spec: {type: NodePort, clusterIP: null}}]
  - [Service, spec.loadBalancerClass was-set, {spec: {type: LoadBalancer, loadBalancerClass: example.com/a}}, {spec: {loadBalancerClass: null}}]
  - [Service, spec.loadBalancerClass differs, {spec: {type: LoadBalancer}}, {spec: {loadBalancerClass: example.com/a}}]
  - - Service
    - spec.healthCheckNodePort both-set
    - {spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30001}}
    - {spec: {healthCheckNodePort: 30002}}
  - [PersistentVolumeClaim, spec.accessModes differs, {}, {spec: {accessModes: [ReadWriteMany]}}]
  - [PersistentVolumeClaim, spec.accessModes differs, {spec: {accessModes: [ReadWriteOnce, ReadOnlyMany]}}, {spec: {accessModes: [ReadOnlyMany, ReadWriteOnce]}}]
  - [PersistentVolumeClaim, spec.storageClassName was-set, {spec: {storageClassName: ""}}, {spec: {storageClassName: a}}]
  - [PersistentVolumeClaim, spec.volumeName was-set, {spec: {volumeName: a}}, {spec: {volumeName: b}}]
  - [PersistentVolumeClaim, spec.volumeMode differs, {}, {spec: {volumeMode: Block}}]
  - [PersistentVolumeClaim, spec.selector differs, {}, *selector]
  - [PersistentVolumeClaim, spec.dataSource both-set, &source {spec: {dataSource: {kind: PersistentVolumeClaim, name: a}}}, {spec: {dataSource: {name: b}}}]
  - [PersistentVolumeClaim, spec.dataSourceRef both-set, {spec: {dataSourceRef: {kind: PersistentVolumeClaim, name: a}}}, {spec: {dataSourceRef: {name: b}}}]
  - [PersistentVolumeClaim, spec.resources.requests.storage smaller, {}, {spec: {resources: {requests: {storage: 1Gi}}}}]
  - [PersistentVolume, spec.csi differs, &csi {spec: {csi: {driver: a.example.com, volumeHandle: a}}}, {spec: {csi: {volumeHandle: b}}}]
  - [PersistentVolume, spec.nfs differs, {spec: {nfs: {server: a, path: /}}}, {spec: {nfs: {server: b}}}]
  - [PersistentVolume, spec.hostPath differs, {spec: {hostPath: {path: /a}}}, {spec: {hostPath: {path: /b}}}]
  - - PersistentVolume
    - spec.local differs
    - &local {spec: {local: {path: /a}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}}}
    - {spec: {local: {path: /b}}}
  - [PersistentVolume, spec.volumeMode differs, *csi, {spec: {volumeMode: Block}}]
  - [PersistentVolume, spec.nodeAffinity was-set, *local, {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: b, operator: Exists}]}]}}}}]
  - [ConfigMap, immutable differs, {}, {immutable: null}]
  - [ConfigMap, data differs, {}, {data: {a: c}}]
  - [ConfigMap, binaryData differs, {}, {binaryData: {c: Yg==}}]
  - [Secret, immutable differs, {}, {immutable: false}]
  - [Secret, data differs, {}, {stringData: {a: c}}]
  - [Secret, type differs, {immutable: null}, {type: example.com/a}]
  - [ResourceQuota, spec.scopes set-differs, {}, {spec: {scopes: [BestEffort]}}]
  - [RoleBinding, roleRef.name differs, {}, {roleRef: {name: edit}}]
  - [ClusterRoleBinding, roleRef.name differs, {}, {roleRef: {name: edit}}]
  - [RoleBinding, roleRef.kind differs, {}, {roleRef: {kind: Role}}]
  - [StorageClass, provisioner differs, {}, {provisioner: example.com/b}]
  - [StorageClass, parameters differs, {}, {parameters: {a: b}}]
  - [StorageClass, reclaimPolicy differs, {}, {reclaimPolicy: Retain}]
  - [StorageClass, volumeBindingMode differs, {}, {volumeBindingMode: WaitForFirstConsumer}]
  - [CSIDriver, spec.attachRequired differs, {}, {spec: {attachRequired: false}}]
  - [CSIDriver, spec.volumeLifecycleModes differs, {}, {spec: {volumeLifecycleModes: [Ephemeral]}}]
  - [CSIDriver, spec.podInfoOnMount differs, {}, {spec: {podInfoOnMount: true}}]
  - [CSIDriver, spec.fsGroupPolicy differs, {}, {spec: {fsGroupPolicy: File}}]
  - [VolumeAttributesClass, driverName differs, {}, {driverName: b.example.com}]
  - [VolumeAttributesClass, parameters differs, {}, {parameters: {a: c}}]
  - [PriorityClass, value differs, {}, {value: 2}]
  - [PriorityClass, preemptionPolicy differs, {}, {preemptionPolicy: Never}]
  - [RuntimeClass, handler differs, {}, {handler: b}]
  - [IngressClass, spec.controller differs, {}, {spec: {controller: example.com/b}}]
  - [EndpointSlice, addressType differs, {}, {addressType: IPv6}]
  - [CustomResourceDefinition, spec.scope both-set, {}, {spec: {scope: Cluster}}]
  - [CustomResourceDefinition, spec.names.kind differs, {}, {spec: {names: {kind: Item}}}]

  # A default is written out, or left out.
  - [Deployment, "-", {}, {spec: {selector: {matchExpressions: []}}}]
  - [StatefulSet, "-", {}, {spec: {podManagementPolicy: OrderedReady, serviceName: "", volumeClaimTemplates: []}}]
  - [StorageClass, "-", {reclaimPolicy: Delete}, {reclaimPolicy: null, volumeBindingMode: Immediate}]
  - [CSIDriver, "-", {}, {spec: {attachRequired: true, volumeLifecycleModes: [Persistent]}}]
  - [PersistentVolume, "-", *csi, {spec: {volumeMode: Filesystem, csi: {readOnly: false, fsType: ""}}}]
  - - StatefulSet
    - "-"
    - *claims
    - spec:
        volumeClaimTemplates:
          - apiVersion: v1
            kind: PersistentVolumeClaim
            metadata: {name: a, creationTimestamp: null}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}, volumeMode: Filesystem}
            status: {}
  - - Job
    - "-"
    - {}
    - spec:
        template:
          spec:
            dnsPolicy: ClusterFirst
            schedulerName: default-scheduler
            securityContext: {}
            containers: [{name: app, image: "example.com/app:1", imagePullPolicy: IfNotPresent, resources: {requests: {cpu: 0.5}}}]
  - [Secret, "-", {}, {stringData: null, data: {a: Yg==}}]
  - [Secret, "-", {stringData: {c: d}}, {stringData: {c: null}}]
  - [ResourceQuota, "-", {}, {spec: {scopes: [Terminating, BestEffort]}}]
  # The server keeps what is left out.
  - [Service, "-", {spec: {clusterIP: 127.96.0.23}}, {spec: {clusterIP: null}}]
  - [Service, "-", {spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30003}}, {spec: {healthCheckNodePort: null}}]
  - [PersistentVolumeClaim, "-", *source, {spec: {dataSource: null}}]
  # These may change.
  - [PersistentVolumeClaim, "-", {}, {spec: {volumeName: a}}]
  - [PersistentVolumeClaim, "-", {}, {spec: {storageClassName: a}}]
  - [StorageClass, "-", {metadata: {name: growing}, allowVolumeExpansion: true}, {mountOptions: [a]}]
  - [PersistentVolumeClaim, "-", {spec: {storageClassName: growing}}, {spec: {resources: {requests: {storage: 3Gi}}}}]
  - [PersistentVolume, "-", *csi, {spec: {capacity: {storage: 2Gi}, accessModes: [ReadWriteMany], persistentVolumeReclaimPolicy: Delete}}]
  - [PersistentVolume, "-", *csi, {spec: {csi: {controllerExpandSecretRef: {name: a, namespace: a}}}}]
  - [ConfigMap, "-", {immutable: null}, {immutable: true, data: {a: c}}]
  - [Service, "-", {}, {spec: {type: LoadBalancer, loadBalancerClass: example.com/a}}]
  - [StatefulSet, "-", {}, {spec: {minReadySeconds: 1, ordinals: {start: 1}, persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}}]
  - [Job, "-", {}, {spec: {backoffLimit: 1, parallelism: 2, activeDeadlineSeconds: 9}}]
  - [Job, "-", *indexed, {spec: {completions: 3, parallelism: 3}}]
  - [Job, "-", {spec: {suspend: true}}, {spec: {template: {spec: {nodeSelector: {a: b}}}}}]
  - [CronJob, "-", {}, {spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: OnFailure}}}}}}]
  - [RoleBinding, "-", {}, {subjects: [{kind: ServiceAccount, name: a}]}]
  - [PodDisruptionBudget, "-", {}, *selector]
