id: command-not-split
summary: A command's words are not split into items as the program needs them
target: container
fragments: true
data:
  splitThemselves: redis|valkey|keydb|envoy
each: {line: _execLines}
let:
  words: line.words
when: size(words) > 0
arms:
  - let:
      parts: words[0].findAll('\\S+')
    # A path may have a space in it, but not under a `bin`, and no later part of it then looks like a flag or a path.
    when: >-
      (words[0].contains(' ') || words[0].contains('\n')) && size(parts) > 1
      && (!parts[0].contains('/') || words[0].trim().matches('\\s[-/]|^[^ ]*/s?bin/[^ /]+ [^/]*$'))
      && !words[0].contains('\\') && !parts[0].contains('$') && !parts[0].contains('{{') && _runsWordsAsWritten
    severity: error
    at: words[0]
    objectsTo: parts[0]
    message: >-
      `{{ parts[0] }} …` is taken as one file name, so {{ line.use == 'command' ? 'the container cannot start'
      : 'this ' + line.use + ' cannot run' }}
    help: make each word an item of its own, or put `sh` and `-c` before it

  - each:
      call: "size(words) > 3 ? [?shellCall(words)] : []"
    when: size(call.arguments) > 0 && call.script.matches('^[\\w./][\\w./:+@-]*$') && _runsWordsAsWritten
    severity: warning
    at: call.script
    message: the shell runs `{{ call.script }}` with no arguments, because only the first item after -c is the script
    labels:
      - {at: "call.arguments[0]", text: "the shell's $0, which the program never sees"}
    help: join the program and its arguments into one item

  - each:
      position: >-
        line.use == 'command' ? words.transformList(i, word, word.contains(' ') && word.startsWith('--'), i) : []
    let:
      before: words.slice(0, position).map(word, word + '')
      flag: words[position].find('^\\S+')
      # As in `--extra-args "--level 2"`.
      isValueOfFlag: last(before).matches('^-[^= ]*(arg|opt|flag|param)[^= ]*$')
    when: >-
      position > 0 && words[position].matches('^--\\w[\\w.-]* +\\S') && !('--' in before) && !isValueOfFlag
      && !_isShellLike(words) && !(words[0] + ' ' + imageText(container)).matches(splitThemselves) && _runsWordsAsWritten
    severity: info
    at: words[position]
    objectsTo: flag
    message: "`{{ flag }}` and its value are one argument, which most programs refuse as an unknown flag"
    help: write `{{ flag }}=VALUE`, or make the value an item of its own

note:
  title: Nothing splits an item of a command
  url: https://kubernetes.io/docs/tasks/inject-data-application/define-command-argument-container/
  what: >-
    The container fails with "executable file not found in $PATH". A liveness probe with that mistake never restarts
    anything, and a readiness probe never passes. With `sh -c`, the program runs without its arguments and may well
    succeed.
  why: >-
    Each item of `command` and `args` reaches the program as one argument, spaces included, and the first is the file
    to run. `sh -c` takes the next item as its script; the items after that become the script's $0, $1 and so on.
  versions: >-
    All. Observed on a 1.34 node: the container did not start, a liveness probe restarted nothing, and a shell's script
    got no arguments.
  fix: Write one word for each item. After `sh -c`, write the whole command line as one item.
  sources:
    - https://kubernetes.io/docs/tasks/inject-data-application/define-command-argument-container/

examples:
  - name: a whole line in one item
    container: |
      command:
        - sleep 3600  # <- error: `sleep …` is taken as one file name, so the container cannot start
  - name: one word for each item
    container: |
      command:
        - sleep
        - "3600"
  - name: a probe
    container: |
      livenessProbe:
        exec: {command: [/bin/cat alive]}  # <- error: this probe cannot run
  - name: the script is one word
    container: |
      command: [sh, -ec]
      args:
        - migrate  # <- warning: runs `migrate` with no arguments
        - --to=latest
  - name: the script is the whole line
    container: |
      command: [sh, -ec]
      args: [migrate --to=latest]
  - name: a flag with its value
    container: |
      command: [/usr/bin/api]
      args:
        - --listen :8080  # <- info: `--listen` and its value are one argument
        - --title=My shop
        - --extra-args
        - --level 2
  - name: a space in a path, and a script that takes arguments
    container: |
      command: [/opt/Shop Server/api]
      lifecycle:
        preStop:
          exec: {command: [sh, -c, '"$@"', sh, drain, --now]}
