# Nothing checks the types in a custom resource or a component's config, so an optional field may hold anything.
textOrEmpty(field): "type(field.orValue('')) == string ? field.orValue('') : ''"
listOrEmpty(field): "type(field.orValue([])) == list ? field.orValue([]) : []"
intOrZero(field): "!isPlaceholder(field.orValue(0)) && type(field.orValue(0)) == int ? field.orValue(0) : 0"

# Images are matched as text, by their last path segments, so that a mirror or a ${REGISTRY} in front does no harm.
imageText(c): "isPlaceholder(c.?image.orValue('')) ? c.image : textOrEmpty(c.?image)"
tagVersion(c): image(imageText(c)).version

isIngressNginx: imageText(container).matches('(^|/)ingress-nginx/controller(-chroot)?([:@][^/]*)?$')
