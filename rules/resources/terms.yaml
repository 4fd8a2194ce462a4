hasResizePolicy: size(container.?resizePolicy.orValue([])) > 0

# A text that is no quantity, such as a placeholder, might be equal.
quantitiesDiffer(a, b): >-
  isQuantity(string(a)) && isQuantity(string(b)) && quantity(string(a)).compareTo(quantity(string(b))) != 0
# An absent request defaults to the limit.
isGuaranteed(c, resource): >-
  c.?resources.?limits[?resource].hasValue()
  && !quantitiesDiffer(c.resources.?requests[?resource].orValue(''), c.resources.limits[resource])
