forbidsEscalation: "!container.?securityContext.?allowPrivilegeEscalation.orValue(true)"
runsPrivileged: container.?securityContext.?privileged.orValue(false)
inUserNamespace: "!podSpec.?hostUsers.orValue(true)"

addedCapabilities: container.?securityContext.?capabilities.?add.orValue([])
droppedCapabilities: container.?securityContext.?capabilities.?drop.orValue([])
# A placeholder might be any name.
dropsCapability(name): >-
  droppedCapabilities.exists(dropped, dropped.upperAscii() == name.upperAscii() || awaitsSubstitution(dropped))
nearRootCapabilities: "['ALL', 'SYS_ADMIN', 'SYS_MODULE', 'SYS_RAWIO']"
