password: CANARY-value
licence: CANARY-default
