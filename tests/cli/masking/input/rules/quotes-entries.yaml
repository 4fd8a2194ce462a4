id: quotes-entries
summary: Quotes what it should not
severity: warning
target: object
help: none
let:
  entries: object.?data.orValue(object.metadata.?annotations.orValue({}))
each: {key: entries}
when: "true"
at: entries[key]
message: "{{ key + ' is ' + entries[key] }}"
