id: env-duplicate
summary: A container's env has two entries of one name
severity: warning
target: container
fragments: true
let:
  env: container.?env.orValue([])
  # `+ ''` makes a placeholder plain text. Otherwise one such name would hide the repeats of all others.
  names: env.map(e, e.?name.orValue('') + '')
  repeats: "size(env) < 2 ? [] : env.transformList(i, e, names.indexOf(names[i]) < i && has(e.name), e)"
  earlier: env[names.indexOf(later.name)]
  extendsEarlier: later.?value.orValue('').contains('$(' + later.name + ')')
  # Equal texts still expand differently if they use a variable that is defined after the first of them.
  usesLaterVariable: >-
    names.exists(i, name, i > names.indexOf(later.name) && later.?value.orValue('').contains('$(' + name + ')'))
each: {later: repeats}
when: "!extendsEarlier"
at: later
message: "{{ later.name }} is set more than once, so only its last entry counts and server-side apply refuses the object"
label: set again here
labels:
  - {at: earlier, text: first set here}
help: keep one entry for {{ later.name }}
fix:
  - when: later == earlier && size(names.filter(name, name == later.name)) == 2 && !usesLaterVariable
    remove: later

note:
  title: Duplicate environment variables
  url: https://kubernetes.io/docs/reference/using-api/server-side-apply/
  what: >-
    The container sees only the last value, so a change to the first entry does nothing. A client-side apply goes
    through with a warning that the entry may be dropped, and a server-side apply fails.
  why: >-
    env is a list, and validation lets a name repeat in it. Apply, however, merges that list by name, and cannot tell
    the two entries apart. A later entry that builds on the earlier one with $(NAME) is taken as intended.
  versions: All.
  fix: Keep the entry with the value that you want, and delete the other.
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
