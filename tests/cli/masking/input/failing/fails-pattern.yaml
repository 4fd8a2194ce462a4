id: fails-pattern
summary: Quotes what it should not
severity: warning
target: container
help: none
when: container.name.matches(container.env[1].value + '(')
at: container
message: never
