id: gitrepo-volume
summary: A gitRepo volume runs git as root on the node, and no longer mounts from 1.33
target: podSpec
fragments: true
preflight: {advice: driverIsOn, breaks: otherwise}
each: {volume: podVolumes}
let:
  driverIsOn: targetVersion.below('1.33')
  # The base of a patch may mount it, and a placeholder may name it.
  isMounted: >-
    fragment || containers.exists(c, c.?volumeMounts.orValue([]).exists(mount,
      awaitsSubstitution(mount.?name.orValue('') + volume.?name.orValue(''))
      || mount.?name.orValue('') == volume.?name.orValue('')))
at: volume.gitRepo
help: clone the repository into an emptyDir with an init container or git-sync
arms:
  - when: has(volume.gitRepo) && !driverIsOn
    severity: error
    message: >-
      from Kubernetes 1.33 the gitRepo driver is off, so volume "{{ volume.?name.orValue('') }}"
      {{ isMounted ? 'never mounts and the pod does not start' : 'can never be mounted' }}
    label: accepted, but never mounted
  - when: has(volume.gitRepo) && driverIsOn
    severity: warning
    message: >-
      volume "{{ volume.?name.orValue('') }}" has the kubelet run git as root on the node (CVE-2025-1767), and stops
      mounting in Kubernetes 1.33
    label: cloned by the kubelet, as root

note:
  title: "CVE-2025-1767: gitRepo volume"
  fieldNotes:
    - heading: "CVE-2025-1767: GitRepo Volume Inadvertent Local Repository Access"
      date: 2025-03-14
    - heading: Kubernetes の VAP で Pod に対するルールを書くときに
      date: 2025-02-02
  url: https://github.com/kubernetes/kubernetes/issues/130786
  what: >-
    From 1.33 the manifest is accepted with a warning, and then a pod that mounts the volume never starts. On older
    clusters it works, but opens the node to whoever can create such a volume.
  why: >-
    The clone is made by the kubelet, with root's rights and outside any container. Through that, a repository's hooks
    could run on the node (CVE-2024-10220), and a pod can still copy the repositories of other pods on its node
    (CVE-2025-1767). Kubernetes turned the driver off instead of fixing the second.
  versions: >-
    Kubelets 1.33 to 1.35 mount the volume only with the gate GitRepoVolumeDriver=true, and later ones not at all. The
    code is due to go in 1.39. The fix for CVE-2024-10220 is in 1.28.12, 1.29.7 and 1.30.3. Observed on a 1.34 node:
    the pod stayed in ContainerCreating with FailedMount events, and ran if no container mounted the volume.
  fix: Mount an emptyDir, and fill it from an init container that runs git, or with git-sync.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/130786
    - https://github.com/kubernetes/kubernetes/issues/128885
    - https://github.com/kubernetes/kubernetes/issues/129923
    - https://github.com/kubernetes/kubernetes/issues/136400
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-storage/5040-remove-gitrepo-driver

examples:
  - name: a gitRepo volume
    podSpec: |
      volumes:
        - name: site
          gitRepo:  # <- error: volume "site" never mounts and the pod does not start
            repository: https://example.com/site.git
    container: &mount |
      volumeMounts: [{name: site, mountPath: /site}]
  - name: an init container clones it
    podSpec: |
      volumes:
        - name: site
          emptyDir: {}
      initContainers:
        - name: clone
          image: example.com/git:2.49
          args: [clone, "https://example.com/site.git", /site]
          volumeMounts: [{name: site, mountPath: /site}]
    container: *mount
  - name: no container mounts it
    podSpec: |
      volumes:
        - name: site
          gitRepo: {repository: "https://example.com/site.git"}  # <- error: volume "site" can never be mounted
  - name: before 1.33 it still mounts
    kubeVersion: "1.32"
    podSpec: |
      volumes:
        - name: site
          gitRepo: {repository: "https://example.com/site.git"}  # <- warning: run git as root
  - name: an upgrade will stop it
    kubeVersion: "1.32"
    upgradeTo: "1.33"
    podSpec: |
      volumes:
        - name: site
          gitRepo: {repository: "https://example.com/site.git"}  # <- error: the gitRepo driver is off
