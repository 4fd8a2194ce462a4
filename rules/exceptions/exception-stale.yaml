id: exception-stale
summary: An exception silences nothing
severity: info
target: source
fragments: true
at: remark.at
objectsTo: "remark.kind == 'malformed-exception' ? [] : [remark.text]"
arms:
  - when: remark.kind == 'unknown-exception'
    message: there is no rule {{ remark.text }}, so this exception silences nothing
    help: >-
      correct the id{{ remark.becomes == '' ? '' : ' (the nearest is ' + remark.becomes + ')' }}, or remove the exception
  - when: remark.kind == 'unused-exception'
    message: this exception for {{ remark.text }} no longer matches a finding
    help: remove it, or move it to the field that is reported
  - when: remark.kind == 'malformed-exception'
    message: this comment names no rule to ignore, so it silences nothing
    help: "write it as `# pitfalls: ignore RULE[,RULE] -- reason`"

note:
  title: An exception outlives its reason
  url: https://docs.astral.sh/ruff/rules/unused-suppression-comment/
  what: >-
    A comment, an annotation or an `ignore` entry of .pitfalls.yaml names a rule that does not exist, or matches no
    finding. If the pitfall comes back in that place, nobody is told.
  why: >-
    The pitfall was fixed, the object or container was renamed, or the id is misspelt. An exception is called unused
    only if this scan could have matched it: its rule ran, its files were read, and the scan had the version and the
    related objects that the rule depends on.
  versions: All.
  fix: Remove the exception, or correct its id or place.

examples:
  - name: a misspelt id
    podSpec: |
      # pitfalls: ignore git-repo-volume  # <- info: there is no rule git-repo-volume
      volumes: [{name: code, gitRepo: {repository: "https://example.com/code.git"}}]
  - name: no exception
    podSpec: |
      volumes: [{name: code, emptyDir: {}}]
  - name: nothing is left to silence
    podSpec: |
      # pitfalls: ignore exception-stale  # <- info: no longer matches
      volumes: [{name: code, emptyDir: {}}]
  - name: no rule is named
    podSpec: |
      # pitfalls: ignore  # <- info: names no rule
      volumes: [{name: code, emptyDir: {}}]
