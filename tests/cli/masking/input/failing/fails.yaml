id: fails
summary: Quotes what it should not
severity: warning
target: container
help: none
when: object.metadata[container.env[1].value] == ''
at: container
message: never
