# For a message: a path into a container starts at that container.
_shortPath(path): "path.matches('ontainers\\\\[') ? path.find('\\\\w*ontainers\\\\[.*') : path"
