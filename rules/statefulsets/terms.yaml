# As isPlaceholder, in words that an admission policy has too.
awaitsSubstitution(text): text.contains('${') || text.contains('{{') || text.contains('ENC[')
