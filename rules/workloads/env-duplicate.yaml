id: env-duplicate
summary: A container's env has two entries of one name
severity: warning
target: container
fragments: true
data:
  # Which repeats of a name are reported. A loop with an index would need no list, but a policy cannot have one.
  ordinals: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]
each:
  name: names.filter(n, n != '' && names.indexOf(n) != names.lastIndexOf(n))
  nth: ordinals.filter(n, n < size(entries))
let:
  env: container.?env.orValue([])
  # `+ ''` makes a placeholder plain text. Otherwise one such name would hide the repeats of all others.
  names: env.map(e, e.?name.orValue('') + '')
  entries: env.filter(e, e.?name.orValue('') + '' == name)
  later: entries[nth]
  laterValue: later.?value.orValue('')
  extendsEarlier: laterValue.contains('$(' + name + ')')
  # Equal texts still expand differently if they use a variable that is defined after the first of them.
  usesLaterVariable: >-
    laterValue.split('$(').exists(i, part,
      i > 0 && part.contains(')') && names.lastIndexOf(part.split(')')[0]) > names.indexOf(name))
when: "!extendsEarlier"
at: later
objectsTo: name
message: "{{ name }} is set more than once, so the container gets the last value and server-side apply refuses the object"
label: set again here
labels:
  - {at: "entries[0]", text: first set here}
help: >-
  keep one entry for {{ name }}, and apply that change server-side: a client-side apply would remove both
fix:
  - when: size(entries) == 2 && later == entries[0] && !usesLaterVariable
    remove: later
    risk: the next client-side apply removes both entries, so apply this change with `kubectl apply --server-side`

note:
  title: Duplicate environment variables
  url: https://kubernetes.io/docs/reference/using-api/server-side-apply/
  what: >-
    The container gets the last value, so a change to the first entry reaches only a $(NAME) that stands between the
    two. A client-side apply goes through with a warning that the entry may be dropped, and a server-side apply fails.
  why: >-
    env is a list, and validation lets a name repeat in it. Apply, however, merges that list by name, and cannot tell
    the two entries apart. A later entry that builds on the earlier one with $(NAME) is taken as intended.
  versions: All.
  fix: >-
    Keep the entry with the value that you want, and delete the other. Apply that change with `kubectl apply
    --server-side` or `kubectl replace`. A client-side apply removes both entries, and only a second one brings the
    variable back.
  sources:
    - https://kubernetes.io/docs/reference/using-api/server-side-apply/

examples:
  - name: two values for one name
    container: |
      env:
        - {name: LOG_LEVEL, value: info}
        - {name: LOG_LEVEL, value: debug}  # <- warning: LOG_LEVEL is set more than once
  - name: one entry
    container: |
      env:
        - {name: LOG_LEVEL, value: debug}
  - name: the same entry twice
    container: |
      env:
        - {name: MODE, value: fast}
        - {name: PORT, value: "8080"}
        - {name: MODE, value: fast}  # <- warning: MODE
  - name: each repeat is reported
    container: |
      env:
        - {name: MODE, value: fast}
        - {name: MODE, value: fast}  # <- warning
        - {name: MODE, value: fast}  # <- warning
  - name: beside a placeholder
    server: skip
    container: |
      env:
        - {name: "${FLAG}", value: "1"}
        - {name: MODE, value: fast}
        - {name: MODE, value: safe}  # <- warning: MODE
  - name: an entry that extends the earlier, and a name in another case
    container: |
      env:
        - {name: OPTIONS, value: -Xmx1g}
        - {name: OPTIONS, value: $(OPTIONS) -ea}
        - {name: options, value: other}
