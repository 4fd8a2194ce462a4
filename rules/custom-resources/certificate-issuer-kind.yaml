id: certificate-issuer-kind
summary: A certificate asks for an Issuer where only a ClusterIssuer has that name
severity: warning
target: object
kinds: [cert-manager.io/Certificate, Ingress, gateway.networking.k8s.io/Gateway]
let:
  isCertificate: object.kind == 'Certificate'
  ref: >-
    isCertificate ? _mapOrEmpty(_mapOrEmpty(dyn(object).?spec).?issuerRef)
    : {'name': annotation(object, 'cert-manager.io/issuer'), 'kind': annotation(object, 'cert-manager.io/issuer-kind'),
      'group': annotation(object, 'cert-manager.io/issuer-group')}
  name: textOrEmpty(ref.?name)
  clusterIssuers: everywhere('cert-manager.io/ClusterIssuer').map(issuer, nameOf(issuer))
when: >-
  complete('cert-manager.io/Issuer') && !isUnbuilt(object) && name != '' && ref.?kind.orValue('') in ['', 'Issuer']
  && ref.?group.orValue('') in ['', 'cert-manager.io'] && name in clusterIssuers
  && size(named('cert-manager.io/Issuer', name)) == 0 && !(isCertificate && hasOwner) && !_hasPatch(object)
objectsTo: name
message: "{{ name }} is a ClusterIssuer, but this asks for an Issuer of the namespace, so no certificate is issued"
arms:
  - when: isCertificate
    at: ref
    help: "set `kind: ClusterIssuer` in issuerRef"
    fix:
      - set: ref.kind
        value: "'ClusterIssuer'"
        risk: cert-manager requests a certificate from that issuer
  - when: "!isCertificate"
    at: name
    help: use the annotation cert-manager.io/cluster-issuer in its place

note:
  title: An Issuer that is a ClusterIssuer
  url: https://cert-manager.io/docs/concepts/issuer/
  what: >-
    The Certificate never becomes Ready and its Secret is not written. An Ingress goes on serving the controller's
    default certificate.
  why: >-
    issuerRef.kind defaults to Issuer, and the annotation cert-manager.io/issuer means one too. An Issuer must be in the
    same namespace, and cert-manager does not fall back to a ClusterIssuer of that name. The rule needs --complete or a
    cluster.
  versions: All.
  fix: "Add `kind: ClusterIssuer` to issuerRef, or use the annotation cert-manager.io/cluster-issuer."
  sources:
    - https://cert-manager.io/docs/concepts/issuer/

examples:
  - name: the kind is left out
    complete: true
    server: skip
    manifest: |
      apiVersion: cert-manager.io/v1
      kind: ClusterIssuer
      metadata: {name: public}
      ---
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: {name: shop}
      spec:
        secretName: shop-tls
        dnsNames: [shop.example.com]
        issuerRef:  # <- warning: public is a ClusterIssuer, but this asks for an Issuer
          name: public
  - name: with its kind
    complete: true
    server: skip
    manifest: |
      apiVersion: cert-manager.io/v1
      kind: ClusterIssuer
      metadata: {name: public}
      ---
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: {name: shop}
      spec:
        secretName: shop-tls
        dnsNames: [shop.example.com]
        issuerRef:
          name: public
          kind: ClusterIssuer
  - name: the annotation for an Issuer
    complete: true
    server: skip
    manifest: |
      apiVersion: cert-manager.io/v1
      kind: ClusterIssuer
      metadata: {name: public}
      ---
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata:
        name: shop
        annotations:
          cert-manager.io/issuer: public  # <- warning: no certificate is issued
