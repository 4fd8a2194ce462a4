id: quotes-fields
summary: Quotes what it should not
severity: warning
target: object
help: none
when: "true"
at: object
message: "{{ object }}"
