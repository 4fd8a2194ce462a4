isLoadBalancer(service): service.?spec.?type.orValue('') == 'LoadBalancer'
hasLocalPolicy(service): service.?spec.?externalTrafficPolicy.orValue('') == 'Local'

# Such a load balancer sends to pod addresses and does not go through kube-proxy.
directToPods(service): >-
  annotation(service, 'service.beta.kubernetes.io/aws-load-balancer-nlb-target-type') == 'ip'
  || annotation(service, 'service.beta.kubernetes.io/aws-load-balancer-type') == 'nlb-ip'

# The load balancer asks each node's kube-proxy whether it has a pod.
pollsNodes(service): isLoadBalancer(service) && hasLocalPolicy(service) && !directToPods(service)
