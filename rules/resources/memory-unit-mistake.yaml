id: memory-unit-mistake
summary: A size of memory or storage is in thousandths of a byte, or has no unit
target: podSpec
fragments: true
let:
  resources: containers.filter(c, has(c.resources)).map(c, c.resources) + [?podSpec.?resources]
arms:
  - each:
      amount: >-
        resources.map(r, [?r.?limits.?memory, ?r.?limits[?'ephemeral-storage']]).flatten()
        + podVolumes.filter(volume, volume.?emptyDir.?sizeLimit.hasValue()).map(volume, volume.emptyDir.sizeLimit)
    when: _isBelowOneMi(string(amount))
    severity: error
    at: amount
    message: "`{{ amount }}` is {{ _inBytes(string(amount)) }}, so the pod cannot start or is evicted"
    help: &help >-
      {{ string(amount).endsWith('m') ? 'write `' + amount.replace('m', 'Mi') + '`: `m` means thousandths' : 'add a
      unit, such as Mi or Gi' }}
    fix: &fix
      - when: string(amount).endsWith('m')
        replace: amount
        value: amount.replace('m', 'Mi')
        risk: the pod gets, and must be scheduled with, that many mebibytes

  # A request of a few bytes, with no `m`, is a known way to ask for nothing.
  - each:
      amount: resources.map(r, [?r.?requests.?memory, ?r.?requests[?'ephemeral-storage']]).flatten()
    when: string(amount).endsWith('m') && _isBelowOneMi(string(amount))
    severity: warning
    at: amount
    message: "`{{ amount }}` is {{ _inBytes(string(amount)) }}, so the scheduler reserves nothing for the pod"
    help: *help
    fix: *fix

note:
  title: Memory in millibytes
  url: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
  what: >-
    With such a memory limit the pod stays in ContainerCreating, with errors that point elsewhere, such as "no space
    left on device". With such a storage limit it is evicted once it writes. With such a request it runs, on a node
    that may have no room for it.
  why: >-
    The suffix m means thousandths, for memory as for CPU, and a number without a suffix is bytes. The API server at
    most warns. Sizes from 1Mi are not reported: the server itself stores 1.2Gi as 1288490188800m.
  versions: >-
    All. Observed on a 1.34 node: a memory limit of 256m kept the pod in ContainerCreating, and a sizeLimit of 512 had
    it evicted.
  fix: Write Mi or Gi.
  sources:
    - https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/

examples:
  - name: the unit of the CPU limit
    container: |
      resources:
        limits:
          cpu: 250m
          memory: 256m  # <- error: `256m` is less than one byte
  - name: mebibytes
    container: |
      resources:
        limits:
          cpu: 250m
          memory: 256Mi
  - name: a request, and a volume with no unit
    podSpec: |
      volumes:
        - {name: scratch, emptyDir: {sizeLimit: 512}}  # <- error: `512` is 512 bytes
    container: |
      resources:
        requests: {memory: 64m}  # <- warning: reserves nothing
  - name: the server's own form, and whole bytes
    container: |
      resources:
        limits: {memory: 1288490188800m, ephemeral-storage: 268435456}
        requests: {memory: 0}
