kubeletText(node): node.?status.?nodeInfo.?kubeletVersion.orValue('')
kubeletOf(node): version(kubeletText(node))

# The versions on the Node that a rule is looking at.
nodeKubelet: kubeletOf(object)
nodeContainerd: containerdOf(object)
nodeKernel: version(object.?status.?nodeInfo.?kernelVersion.orValue(''))

# EKS Auto Mode starts no instance of these sizes, and none with one CPU.
tooSmallForAutoMode(key, value): >-
  key == 'node.kubernetes.io/instance-type' && value.matches('[.](nano|micro|small)$')
  || key == 'eks.amazonaws.com/instance-size' && value in ['nano', 'micro', 'small']
  || key == 'eks.amazonaws.com/instance-cpu' && value == '1'
