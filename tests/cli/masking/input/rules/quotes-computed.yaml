id: quotes-computed
summary: Quotes what it should not
severity: warning
target: container
help: none
each:
  setting: >-
    container.?env.orValue([]).map(e, e.value) + container.?args.orValue([]) + container.?command.orValue([])
when: "true"
at: setting
message: "{{ setting }}; {{ 'is ' + setting }}; {{ setting.upperAscii() }}; {{ setting.split('=') }}"
label: "{{ spelling(setting) }}"
labels:
  - {at: container.name, text: "{{ setting.find('(?i)canary[a-z-]*') }}"}
objectsTo: "[setting, 'is ' + setting]"
