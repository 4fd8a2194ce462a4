id: dns-ndots-short-name
summary: A lowered ndots keeps a short cluster name from the search list that completes it
target: podSpec
each:
  use: "ndotsIsKnown && ndots < 5 && usesClusterDns ? hostUses : []"
let:
  skipsSearch(one): one.dots >= ndots && isShortClusterName(one.host)
  # One field can give several, as a list or a whole ConfigMap does.
  together: hostUses.filter(other, other.place.trim() == use.place.trim() && skipsSearch(other))
  hosts: together.map(other, other.host).distinct()
  alpine: use.container.?image.orValue('').contains('alpine')
at: use.place
label: "{{ has(use.configMapValue) ? 'gives ' + use.setting : 'tried as written' }}"
labels:
  - {at: use.configMapValue, text: tried as written}
  - {at: last(ndotsOptions).value, text: only names with fewer dots are searched first}
objectsTo: hosts
help: >-
  write the full name, down to the cluster domain (as in .svc.cluster.local), or raise ndots above
  {{ together.map(other, other.dots).max() }}
arms:
  - when: skipsSearch(use) && alpine
    severity: warning
    message: with ndots {{ ndots }}, Alpine's resolver never completes {{ hosts }}, so the lookup fails
  - when: skipsSearch(use) && !alpine
    severity: info
    message: >-
      with ndots {{ ndots }}, {{ hosts }} {{ size(hosts) > 1 ? 'are' : 'is' }} first looked up outside the cluster, and in
      an image built on musl the lookup fails

note:
  title: Kubernetes and name resolution
  fieldNotes:
    - heading: Kubernetes と名前解決
      url: https://zenn.dev/toversus/articles/d9faba80f68ea2
  url: https://wiki.musl-libc.org/functional-differences-from-glibc.html
  what: >-
    After ndots is lowered, a name such as db.data or kubernetes.default.svc stops resolving in Alpine images. In
    images with glibc it still resolves, but only after a query that leaves the cluster.
  why: >-
    Such names rely on a search domain for their ending. Once a name has ndots dots, the resolver asks for it as
    written. When that fails, glibc goes on to the search list, and musl, Alpine's C library, gives up. This is a side
    effect of the article's advice to set ndots to 1; the article does not cover musl.
  versions: >-
    All Kubernetes versions, with musl 1.1.13 or later. Observed on a 1.34 node with ndots 2: musl 1.2.3 did not
    resolve kubernetes.default.svc, glibc 2.36 did after asking outside, and both resolved the full name.
  fix: >-
    Write the name in full, such as db.data.svc.cluster.local if that is your cluster's domain, or set ndots higher
    than the number of dots in it.
  sources:
    - https://biriukov.dev/docs/resolver-dual-stack-application/5-getaddrinfo-from-musl-libc

examples:
  - name: two dots with ndots 2, on Alpine
    podSpec: &lowered |
      dnsConfig:
        options:
          - {name: ndots, value: "2"}
    container: |
      image: node:22-alpine
      args:
        - --server=https://kubernetes.default.svc  # <- warning: never completes kubernetes.default.svc
  - name: the full name
    podSpec: *lowered
    container: |
      image: node:22-alpine
      args:
        - --server=https://kubernetes.default.svc.cluster.local
  - name: a Service and its namespace with ndots 1
    podSpec: |
      dnsConfig:
        options:
          - {name: ndots, value: "1"}
    container: |
      env:
        - name: DB_HOST
          value: db.default  # <- info: db.default is first looked up outside the cluster
        - name: PRIMARY_ADDR
          value: db-0.db.default:5432  # <- info: db-0.db.default
        - name: SAME_NAMESPACE_HOST
          value: db
        - name: NO_SUCH_SERVICE_HOST
          value: files.corp
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: db, namespace: default}
      spec:
        ports: [{port: 5432}]
  - name: a StatefulSet's pod needs no Service in the input
    podSpec: *lowered
    container: |
      args:
        - db-0.db.data:5432  # <- info: db-0.db.data is first
        - my-db-12.my-db-headless.data:5432  # <- info: my-db-12.my-db-headless.data is first
        - db-1.dbaas.eu:5432
        - db-1.db-provider.com:5432
  - name: the name comes from a ConfigMap
    podSpec: *lowered
    container: |
      envFrom:
        - configMapRef: {name: settings}  # <- info: db.data.svc, cache.data.svc are first
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {PGHOST: db.data.svc, CACHE_URL: "redis://cache.data.svc"}
  - name: the default ndots searches for it
    container: |
      image: node:22-alpine
      args: [--server=https://kubernetes.default.svc]
