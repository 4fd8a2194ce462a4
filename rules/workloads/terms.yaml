# As isPlaceholder, in functions that an admission policy has too.
looksTemplated(text): text.contains('${') || text.contains('{{') || text.contains('ENC[')
