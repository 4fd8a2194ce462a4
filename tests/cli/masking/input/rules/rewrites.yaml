id: rewrites
summary: Quotes what it should not
severity: warning
target: container
help: none
each: {entry: "container.?env.orValue([])"}
when: entry.name == 'DSN' && entry.value.contains('@db/')
at: entry
message: the host has moved
fix:
  - replace: entry.value
    text: "{{ entry.value.replace('@db/', '@db2/') }}"
    risk: "{{ entry.value }} stops working"
