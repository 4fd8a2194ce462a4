id: dns-external-host-search
summary: An outside host that the pod dials goes through the whole DNS search list first
severity:
  warning: runsManyPods
  info: otherwise
target: podSpec
data:
  # A setting with one of these words holds a name that is shown or compared, not dialled.
  notDialled: [EXTERNAL, PUBLIC, ADVERTISE, ADVERTISED, REDIRECT, CALLBACK, ORIGIN, ORIGINS, CORS, ALLOWED, AUDIENCE,
    AUDIENCES, ISSUER, DOMAIN, DOMAINS, ROOT, BASE, SITE, LINK, DOCS, IMAGE, VIRTUAL, "NO"]
let:
  searched: >-
    longRunningDottedHostUses.filter(use,
      hasPublicDomain(use.host) && dotsIn(use.host) >= 1 && dotsIn(use.host) < ndots
      && !wordsOfSetting(use.setting).exists(word, word in notDialled)
      && !isShortClusterName(use.host))
  hosts: searched.map(use, use.host).distinct()
  runsManyPods: >-
    object.kind == 'DaemonSet' || intOrZero(object.?spec.?replicas) >= 2 || size(autoscalersOf(object)) > 0
  lowEnough: "hosts.exists(host, dotsIn(host) == 1) ? 1 : 2"
  shortNames: namesBrokenByNdots(lowEnough)
  ndotsOption: last(ndotsOptions)
when: usesClusterDns && ndotsIsKnown && size(searched) > 0
at: searched[0].place
objectsTo: hosts
message: with ndots {{ ndots }}, each uncached lookup of {{ hosts }} first tries every search domain
label: fewer than {{ ndots }} dots
help: >-
  set ndots to "{{ lowEnough }}" in dnsConfig.options{{
  size(shortNames) > 0 ? ', after you write the names that it would break in full: ' + shortNames.join(', ') : '' }};
  a trailing dot on the host works too, but can fail TLS name checks
fix:
  - when: size(shortNames) > 0
    refuse: with ndots {{ lowEnough }}, musl (Alpine) would no longer resolve {{ shortNames }}
  - when: size(ndotsOptions) > 0
    replace: ndotsOption.value
    value: string(lowEnough)
    risk: &risk on musl (Alpine), a short cluster name with ndots dots or more stops resolving
  - append: podSpec.dnsConfig.options
    value: "{'name': 'ndots', 'value': string(lowEnough)}"
    risk: *risk

note:
  title: Kubernetes and name resolution
  credit: Tsubasa Nagasawa, article
  url: https://zenn.dev/toversus/articles/d9faba80f68ea2
  what: >-
    The container's environment or arguments name a host outside the cluster, and each lookup of it that is not cached
    starts with a round of queries that fail. If one of the node's search domains has a wildcard record, that record
    can even answer in the host's place.
  why: >-
    A name with fewer dots than ndots, which is 5 unless you set it, is tried under each search domain before it is
    tried as written. How much that costs depends on how often the program looks it up, which a manifest does not tell.
    The number of pods stands in for it: this is a warning for a DaemonSet, two or more replicas or an autoscaled
    workload, and an info otherwise. Scripts, ConfigMaps and plain init containers are not searched for hosts.
  versions: All.
  fix: >-
    Lower ndots to "2", or to "1" for a host with a single dot, and write short cluster names in full (see
    dns-ndots-short-name). The field notes first suggest a trailing dot, as in api.example.com. That skips the search
    list too, but try it with care: many clients and servers then fail to match the certificate or the Host header.
  sources:
    - https://github.com/pgbackrest/pgbackrest/issues/2442
    - https://github.com/Kong/kong/issues/7550

examples:
  - name: an outside API
    container: |
      env:
        - name: PAYMENTS_URL
          value: https://api.example.com/v1  # <- info: with ndots 5, each uncached lookup of api.example.com first
  - name: two dots are enough for ndots 2
    podSpec: |
      dnsConfig:
        options:
          - {name: ndots, value: "2"}
    container: |
      env:
        - name: PAYMENTS_URL
          value: https://api.example.com/v1
  - name: a pod on every node, with hosts in each form
    manifest: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: agent}
      spec:
        selector: {matchLabels: {app: agent}}
        template:
          metadata: {labels: {app: agent}}
          spec:
            containers:
              - name: agent
                image: example.com/agent:1.0
                args:
                  - --sink=https://me:hunter2@logs.example.com:8443/in  # <- warning: of logs.example.com, a.example.net, b.example.net, mail.example.org first
                  - a.example.net:9092,b.example.net:9092
                  - -smtp.host
                  - Mail.Example.org
  - name: an autoscaled workload, and a host with one dot
    podSpec: |
      dnsConfig:
        options:
          - {name: ndots, value: "2"}
    container: |
      args: [--feed=https://example.com/feed]  # <- warning: with ndots 2, each uncached lookup of example.com
    manifest: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: example}
      spec:
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}
        maxReplicas: 5
  - name: a Service does not claim the domain of its name
    container: |
      args: [--plugins=https://grafana.com/api]  # <- info: grafana.com
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: grafana}
      spec:
        ports: [{port: 80}]
  - name: names that are absolute, internal, not dialled or not looked up
    podSpec: |
      hostAliases:
        - {ip: 192.0.2.7, hostnames: [pinned.example.com]}
      initContainers:
        - {name: seed, image: example.com/seed:1.0, args: ["https://files.example.com/seed.tar"]}
    container: |
      args: [--web.external-url=https://shop.example.com, curl https://example.com]
      env:
        - {name: PAYMENTS_URL, value: "https://api.example.com./v1"}
        - {name: DB_HOST, value: db.dev}
        - {name: PINNED_HOST, value: pinned.example.com}
        - {name: REGION_HOST, value: $(REGION).example.com}
        - {name: NO_PROXY, value: "example.com:443"}
        - {name: OWNER, value: team.example.com}
  - name: nothing checks the type of a Rollout's replicas
    server: skip
    manifest: |
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: {name: web}
      spec:
        replicas: "3"
        template:
          spec:
            containers:
              - name: app
                image: example.com/app:1.0
                args: ["--api=https://api.example.com"]  # <- info: api.example.com
