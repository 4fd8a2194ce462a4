hasResizePolicy: size(container.?resizePolicy.orValue([])) > 0

# A text that is no quantity, such as a placeholder, might be equal.
quantitiesDiffer(a, b): >-
  isQuantity(string(a)) && isQuantity(string(b)) && quantity(string(a)).compareTo(quantity(string(b))) != 0
# An absent request defaults to the limit.
isGuaranteed(c, resource): >-
  c.?resources.?limits[?resource].hasValue()
  && !quantitiesDiffer(c.resources.?requests[?resource].orValue(''), c.resources.limits[resource])

# A quantity with no unit, or in thousandths, that is too small to be meant as a size.
_isBelowOneMi(text): >-
  !text.endsWith('i') && text.matches('^[0-9]*[.]?[0-9]+m?$') && isQuantity(text) && quantity(text).sign() > 0
  && quantity(text).isLessThan(quantity('1Mi'))
_inBytes(text): >-
  quantity(text).asApproximateFloat() < 1.0 ? 'less than one byte' : quantity(text).asApproximateFloat() < 2.0 ? 'one byte'
  : string(int(quantity(text).asApproximateFloat())) + ' bytes'
