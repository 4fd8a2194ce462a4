kubeletConfigs: everywhere('KubeletConfiguration')

claimNamesOf(pod): pod.?spec.?volumes.orValue([]).map(v, [?v.?persistentVolumeClaim.?claimName]).flatten()
