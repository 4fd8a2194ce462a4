podVolumes: podSpec.?volumes.orValue([])
allContainerdBelow(bound): size(nodes) > 0 && nodes.all(node, containerdOf(node).below(bound))
