id: quotes-related
summary: Quotes what it should not
severity: warning
target: object
help: none
kinds: [Deployment]
each: {config: "named('ConfigMap', 'settings')"}
when: "true"
at: object.kind
message: "{{ config.data }} {{ 'is ' + config.data.API_TOKEN }}"
labels:
  - {at: config.data.API_TOKEN, text: here}
