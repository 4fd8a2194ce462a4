id: ingress-nginx-retired
summary: ingress-nginx was retired in March 2026 and gets no more fixes
severity: info
target: container
fragments: true
data:
  # Upstream stopped at 1.15.1, so anything newer is a fork.
  firstFork: "1.15.2"
when: isIngressNginx && !tagVersion(container).atLeast(firstFork)
at: container.image
objectsTo: _imageWithoutTag(container)
message: ingress-nginx was retired in March 2026, so no vulnerability found in it from now on will be fixed
help: plan a move to a Gateway API implementation or another ingress controller

note:
  title: ingress-nginx is retired
  url: https://www.kubernetes.io/blog/2025/11/11/ingress-nginx-retirement/
  what: >-
    The controller keeps working, but a program that takes traffic from the internet now has no one to repair it. This
    is an info because nothing fails today and a migration is months of work.
  why: The Kubernetes project stopped maintaining ingress-nginx in March 2026, and that includes security fixes.
  versions: >-
    All. 1.15.1, of 2026-03-19, is the final release, and was tested with Kubernetes up to 1.35. A higher version can
    only be a fork and is not reported.
  fix: >-
    Choose an implementation of the Gateway API or another ingress controller, and move the routes over. Until then
    1.15.1 has the most fixes, but is not safe: its nginx, 1.27.1, is reported to have CVE-2026-42945 (unconfirmed).
  sources:
    - https://github.com/kubernetes/ingress-nginx
    - https://www.kubernetes.io/blog/2025/11/11/ingress-nginx-retirement/

examples:
  - name: the last release
    container: |
      image: registry.k8s.io/ingress-nginx/controller:v1.15.1  # <- info: retired in March 2026
  - name: another project's controller
    container: |
      image: nginx/nginx-ingress:5.0.0
  - name: an unknown version counts, a fork does not
    podSpec: |
      containers:
        - {name: untagged, image: registry.k8s.io/ingress-nginx/controller-chroot}  # <- info
        - {name: templated, image: "registry.k8s.io/ingress-nginx/controller:${TAG}"}  # <- info
        - {name: fork, image: "example.com/ingress-nginx/controller:v1.15.2"}
