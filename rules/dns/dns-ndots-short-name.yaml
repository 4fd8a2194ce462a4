id: dns-ndots-short-name
summary: A lowered ndots keeps a short cluster name from the search list that completes it
target: podSpec
each:
  use: "size(ndotsOptions) > 0 && ndotsIsKnown && ndots < 5 && usesClusterDns ? hostUses : []"
let:
  skipsSearch: dotsIn(use.host) >= ndots && isShortClusterName(use.host)
  alpine: use.container.?image.orValue('').contains('alpine')
at: use.place
objectsTo: use.host
label: tried as written
labels:
  - {at: last(ndotsOptions).value, text: only names with fewer dots are searched first}
help: write the full name, down to the cluster domain (as in .svc.cluster.local), or raise ndots above {{ dotsIn(use.host) }}
arms:
  - when: skipsSearch && alpine
    severity: warning
    message: with ndots {{ ndots }}, Alpine's resolver never completes {{ use.host }}, so the lookup fails
  - when: skipsSearch && !alpine
    severity: info
    message: >-
      with ndots {{ ndots }}, {{ use.host }} is first looked up outside the cluster, and in an image built on musl it
      does not resolve at all

note:
  title: Kubernetes and name resolution
  credit: Tsubasa Nagasawa, article
  url: https://zenn.dev/toversus/articles/d9faba80f68ea2
  what: >-
    After ndots is lowered, a name such as db.data or kubernetes.default.svc stops resolving in Alpine images. In
    images with glibc it still resolves, but only after a query that leaves the cluster.
  why: >-
    Such names rely on a search domain for their ending. Once a name has ndots dots, the resolver asks for it as
    written. When that fails, glibc goes on to the search list, and musl, Alpine's C library, gives up. This is a side
    effect of the article's advice to set ndots to 1; the article does not cover musl.
  versions: All Kubernetes versions, with musl 1.1.13 or later.
  fix: >-
    Write the name in full, such as db.data.svc.cluster.local if that is your cluster's domain, or set ndots higher
    than the number of dots in it.
  sources:
    - https://wiki.musl-libc.org/functional-differences-from-glibc.html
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
  - name: the default ndots searches for it
    container: |
      image: node:22-alpine
      args: [--server=https://kubernetes.default.svc]
