id: dns-external-host-search
summary: An outside host that the pod dials goes through the whole DNS search list first
severity:
  warning: runsManyPods
  info: otherwise
target: podSpec
let:
  searched: >-
    hostUses.filter(use,
      use.longRunning && use.dots > 0 && use.dots < ndots && _isOutside(use) && _isDialled(use) && !isOwnAddress(use))
  # A program is often told the address under which it is published.
  isOwnAddress(use): use.host in publishedHosts && !_namesAnApi(use)
  publishedHosts: >-
    (inNamespace('Ingress').map(ingress, ingress.?spec.?rules.orValue([]).map(rule, rule.?host.orValue('')))
     + inNamespace('gateway.networking.k8s.io/HTTPRoute').map(route, listOrEmpty(route.?spec.?hostnames)))
    .flatten().map(host, string(host).lowerAscii())
  hosts: searched.map(use, use.host).distinct()
  runsManyPods: >-
    object.kind == 'DaemonSet' || intOrZero(object.?spec.?replicas) >= 2 || size(autoscalersOf(object)) > 0
  lowEnough: "searched.exists(use, use.dots == 1) ? 1 : 2"
  shortNames: namesBrokenByNdots(lowEnough)
when: usesClusterDns && ndotsIsKnown && size(searched) > 0
at: searched[0].place
objectsTo: hosts
message: with ndots {{ ndots }}, each uncached lookup of {{ hosts }} first tries every search domain
label: "{{ has(searched[0].configMapValue) ? 'gives ' + searched[0].setting : 'fewer than ' + string(ndots) + ' dots' }}"
labels:
  - {at: "searched[0].configMapValue", text: "fewer than {{ ndots }} dots"}
help: >-
  set ndots to "{{ lowEnough }}" in dnsConfig.options{{
  size(shortNames) > 0 ? ', after you write in full the names that it could break: ' + shortNames.join(', ') : '' }};
  a trailing dot on the host works too, but can fail TLS name checks
fix:
  - when: size(shortNames) > 0
    refuse: with ndots {{ lowEnough }}, musl (Alpine) may no longer resolve {{ shortNames }}
  - when: size(ndotsOptions) > 0
    replace: last(ndotsOptions).value
    value: string(lowEnough)
    risk: &risk on musl (Alpine), a short cluster name with ndots dots or more stops resolving
  - append: podSpec.dnsConfig.options
    value: "{'name': 'ndots', 'value': string(lowEnough)}"
    risk: *risk

note:
  title: Kubernetes and name resolution
  fieldNotes:
    - heading: Kubernetes と名前解決
      url: https://zenn.dev/toversus/articles/d9faba80f68ea2
  url: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/network/dns/dns.go
  what: >-
    The container's environment, with what ConfigMaps give it, or its arguments name a host outside the cluster, and
    each lookup of it that is not cached starts with a round of queries that fail. If one of the node's search domains
    has a wildcard record, that record can even answer in the host's place.
  why: >-
    A name with fewer dots than ndots, which is 5 unless you set it, is tried under each search domain before it is
    tried as written. How much that costs depends on how often the program looks it up, which a manifest does not tell.
    The number of pods stands in for it: this is a warning for a DaemonSet, two or more replicas or an autoscaled
    workload, and an info otherwise. Scripts, mounted files and plain init containers are not searched for hosts. A host
    counts as outside if it ends in a common domain such as .com, or has three labels and ends in a country code or,
    under https, in any public suffix. A name such as db.dev is taken for a Service and its namespace, and
    one that an Ingress or HTTPRoute of the namespace publishes for the program's own address.
  versions: >-
    All. Observed on a 1.34 node: one lookup of api.example.com took 8 queries, and 2 with ndots 2 or a trailing dot.
  fix: >-
    The article's first advice is a trailing dot, as in "api.example.com.", which skips the search list and affects no
    other name. The catch is that many clients and servers then fail to match the certificate or the Host header, so
    try it first. Otherwise lower ndots to "2", or to "1" for a host with a single dot, and write short cluster names
    in full (see dns-ndots-short-name). `fix` refuses while the pod dials a host that may need the search list.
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
  - name: other names for a host, and other domains
    container: |
      env:
        - name: PGHOST
          value: db.example.com  # <- info: of db.example.com, api.example.net, pay.example.org, feed.example.com.au, model.example.dev first
        - {name: STRIPE_BASE_URL, value: "https://api.example.net"}
        - {name: EXTERNAL_API_URL, value: "https://pay.example.org"}
        - {name: FEED_URL, value: "http://feed.example.com.au"}
        - {name: MODEL_URL, value: "https://model.example.dev"}
  - name: the program's own names, and names that are likely in the cluster
    container: |
      args: [--publicHost=shop.example.com, --backup=s3://backups.example.com]
      env:
        - {name: KC_HOSTNAME, value: login.example.com}
        - {name: RABBITMQ_VHOST, value: shop.example.com}
        - {name: BASE_URL, value: "https://shop.example.com"}
        - {name: API_URL, value: "https://api.qa"}
        - {name: CACHE_URL, value: "http://main.cache.data"}
        - {name: DB_URL, value: "https://db-0.db-headless.eu"}
  - name: the addresses under which it is published, and an API among them
    server: skip
    container: |
      env:
        - {name: SHOP_URL, value: "https://shop.example.com"}
        - {name: BLOG_URL, value: "https://blog.example.dev"}
        - {name: API_URL, value: "https://api.example.dev"}  # <- info: of api.example.dev first
    manifest: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: shop}
      spec:
        rules: [{host: shop.example.com}]
      ---
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata: {name: blog}
      spec:
        hostnames: [blog.example.dev, api.example.dev]
  - name: a setting from a ConfigMap
    container: |
      envFrom:
        - prefix: PG
          configMapRef: {name: settings}  # <- info: of db.example.com first
    manifest: &settings |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {HOST: db.example.com, backend: mq.example.com}
  - name: one key of a ConfigMap, under the variable's name
    container: |
      env:
        - name: MQ_HOST
          valueFrom:
            configMapKeyRef: {name: settings, key: backend}  # <- info: of mq.example.com first
    manifest: *settings
  - name: env wins over the ConfigMap
    container: |
      envFrom:
        - configMapRef: {name: settings}
      env:
        - {name: HOST, value: db}
    manifest: *settings
  - name: a reference that is filled in later hides nothing
    server: skip
    container: |
      envFrom:
        - configMapRef:
            name: ${SETTINGS}
      args: ["--feed=https://feed.example.com"]  # <- info
  - name: nor do the names of other objects
    server: skip
    container: |
      envFrom:
        - configMapRef: {name: settings}
      args: ["--feed=https://feed.example.com"]  # <- info
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: "${APP}"}
      ---
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: shop}
      spec:
        rules: [{host: "${APP}.${DOMAIN}"}]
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
