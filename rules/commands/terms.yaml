# What the container starts without a shell of Kubernetes' making, each {words, use}. With `args` alone, the image's
# entry point decides what the words mean.
_execLines: >-
  (size(container.?command.orValue([])) > 0 ? [{'words': commandLine(container), 'use': 'command'}] : [])
  + [?container.?startupProbe.?exec.?command, ?container.?readinessProbe.?exec.?command,
     ?container.?livenessProbe.?exec.?command].map(words, {'words': words, 'use': 'probe'})
  + [?container.?lifecycle.?postStart.?exec.?command, ?container.?lifecycle.?preStop.?exec.?command]
    .map(words, {'words': words, 'use': 'hook'})
# Some program on the line may split or expand the words after it.
_isShellLike(words): >-
  words.exists(word, word + '' in ['-c', '-e']
    || word.matches('(^|/)(sh|bash|ash|dash|zsh|pwsh|su|ssh|xargs|watch)$|\\.sh$|(?i:entrypoint)[^/]*$'))
# KubeRay joins a container's command and args, and gives them to a shell.
_runsWordsAsWritten: "!_onWindows && !object.apiVersion.startsWith('ray.io/')"
