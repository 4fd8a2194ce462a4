isIngressNginx: imageText(container).matches('(^|/)ingress-nginx/controller(-chroot)?([:@][^/]*)?$')
