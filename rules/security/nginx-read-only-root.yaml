id: nginx-read-only-root
summary: The official nginx image has a read-only root and nowhere to write
severity: warning
target: container
let:
  paths: _mounts.map(mount, mount.?mountPath.orValue('/'))
  hasStockSetup: >-
    size(commandLine(container)) == 0
    && !paths.exists(path, isWithin('/etc/nginx/nginx.conf', path) || isWithin(path, '/docker-entrypoint.d'))
  # A file in conf.d or templates can move the temporary paths, but not the pid file.
  lacksCache: >-
    !paths.exists(path,
      isWithin('/var/cache/nginx', path) || isWithin(path, '/var/cache/nginx') || isWithin(path, '/etc/nginx'))
  lacksRun: "!paths.exists(path, isWithin('/run/nginx.pid', path) || isWithin('/var/run/nginx.pid', path))"
  missing: "(lacksCache ? ['/var/cache/nginx'] : []) + (lacksRun ? ['/var/run'] : [])"
when: >-
  _runsOfficial('nginx') && container.?securityContext.?readOnlyRootFilesystem.orValue(false) && !isInit
  && hasStockSetup && size(missing) > 0 && !_hasPatch(object)
at: container.securityContext.readOnlyRootFilesystem
objectsTo: missing
message: nginx cannot write to {{ missing.join(' or ') }}, and exits
help: mount an emptyDir at {{ missing.join(' and at ') }}

note:
  title: nginx on a read-only root file system
  url: https://hub.docker.com/_/nginx
  what: The pod goes into CrashLoopBackOff, and its log ends in "Read-only file system".
  why: >-
    Security checklists ask for readOnlyRootFilesystem. The image's own configuration has nginx make its temporary
    directories under /var/cache/nginx and write its pid file to /var/run, so a writable /tmp does not help. The rule
    is silent if the container has a command or an nginx.conf of its own.
  versions: All. The two paths are from the image's documentation; the image was not run.
  fix: Mount an emptyDir at /var/cache/nginx, and another at /var/run.
  sources:
    - https://hub.docker.com/_/nginx

examples:
  - name: nothing is writable
    container: |
      image: nginx:1.29
      securityContext:
        readOnlyRootFilesystem: true  # <- warning: cannot write to /var/cache/nginx or /var/run
  - name: both paths are
    podSpec: |
      volumes: [{name: cache, emptyDir: {}}, {name: run, emptyDir: {}}]
    container: |
      image: nginx:1.29
      securityContext:
        readOnlyRootFilesystem: true
      volumeMounts: [{name: cache, mountPath: /var/cache/nginx}, {name: run, mountPath: /var/run}]
  - name: its own configuration may name other paths
    podSpec: |
      volumes: [{name: site, configMap: {name: site}}]
    container: |
      image: nginx:1.29
      securityContext: {readOnlyRootFilesystem: true}
      volumeMounts: [{name: site, mountPath: /etc/nginx/nginx.conf, subPath: nginx.conf}]
