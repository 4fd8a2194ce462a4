id: bitnami-image
summary: Bitnami has withdrawn its free images from Docker Hub
target: container
fragments: true
passed: {name: withdrawn images}
preflight: {freshNode: withdrawn, advice: otherwise}
data:
  unaffected: [bitnami/sealed-secrets-controller, bitnami/sealed-secrets-kubeseal, bitnami/minideb]
let:
  # Taken apart by hand, because an admission policy has no image().
  reference: container.?image.orValue('')
  dockerHub: reference.find('^((index[.]|registry-1[.])?docker[.]io/)?')
  path: reference.substring(size(dockerHub))
  repository: path.find('^[^:@]*')
  withdrawn: >-
    reference.contains('bitnami/') && repository.matches('^bitnami/[^/]+$') && !(repository in unaffected)
    && !(awaitsSubstitution(reference) && awaitsSubstitution(path))
  versionTag: path.contains(':') && !path.contains('@') && !path.endsWith(':latest')
  archived: path.replace('bitnami/', 'bitnamilegacy/')
  neverArchived: path.matches('debian-([0-9]|10)([^0-9]|$)')
at: container.image
objectsTo: _imageWithoutTag(container)
help: move to an image that is maintained
arms:
  - when: withdrawn && versionTag
    severity: error
    message: Docker Hub no longer has {{ path }}, so the pod fails on any node that has not cached it
    label: withdrawn
    help: >-
      move to an image that is maintained{{ neverArchived ? '' : '; as a stopgap, use ' + archived }}
    fix:
      - when: neverArchived
        refuse: tags for Debian 10 and older were not copied to bitnamilegacy
      - replace: container.image
        value: dockerHub + archived
        risk: bitnamilegacy gets no updates and may be removed, and it lacks images built on Debian 10 or older
  - when: withdrawn && !versionTag
    severity: warning
    message: >-
      Bitnami keeps only a few free images, as `latest` and for development, so pulls of {{ repository }} may fail
    label: may be gone
  - when: reference.contains('bitnamilegacy/') && repository.matches('^bitnamilegacy/[^/]+$')
    severity: warning
    message: "{{ repository }} is an archived copy that gets no security updates and may be removed"
    label: frozen

note:
  title: Changes to the Bitnami catalog
  fieldNotes:
    - heading: Upcoming changes to the Bitnami catalog (effective August 28th, 2025)
      date: 2025-08-22
  url: https://github.com/bitnami/containers/issues/83267
  what: >-
    The workload keeps running on nodes that have the image. On a new node the pull fails with "not found", so the
    outage comes with a node upgrade or a scale-up and not with a change of yours.
  why: >-
    Starting on 2025-08-28, Bitnami took the version tags of its free images off Docker Hub. What is left under bitnami/
    is a small set of `latest` tags for development. It is unconfirmed whether pulls by digest go on working. The old
    tags were copied to bitnamilegacy/, which is not updated and may itself go away. Sealed Secrets and minideb are
    exempt.
  versions: All.
  fix: >-
    Switch to another image of the software. To buy time, replace bitnami/ with bitnamilegacy/, which lacks the tags
    for Debian 10 and older.
  sources:
    - https://github.com/bitnami/containers/issues/83267
    - https://github.com/bitnami/containers/issues/96169
    - https://github.com/bitnami/sealed-secrets/issues/1763
    - https://github.com/bitnami/charts/issues/36229

examples:
  - name: a version tag
    container: |
      image: docker.io/bitnami/redis:7.4.1  # <- error: no longer has bitnami/redis:7.4.1
  - name: another image
    container: |
      image: docker.io/library/redis:7.4.1
  - name: what is left
    podSpec: |
      containers:
        - {name: a, image: "bitnami/redis:6.2.6-debian-10-r0"}  # <- error: no longer has
        - {name: b, image: "bitnami/kubectl:latest"}  # <- warning: pulls of bitnami/kubectl may fail
        - {name: c, image: index.docker.io/bitnami/nginx}  # <- warning: bitnami/nginx
        - {name: d, image: "bitnamilegacy/redis:7.4.1"}  # <- warning: bitnamilegacy/redis is an archived copy
  - name: exempt images, mirrors and other owners
    podSpec: |
      containers:
        - {name: a, image: "bitnami/sealed-secrets-controller:0.30.0"}
        - {name: b, image: "mirror.example.com/bitnami/redis:7.4.1"}
        - {name: c, image: "bitnamisecure/redis:latest"}
        - {name: d, image: "acme/bitnami-redis:7.4.1"}
