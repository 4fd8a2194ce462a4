//! A kubeconfig and an environment that work with kubectl work with us. Each case is given to the real kubectl too.

mod certificates;
mod kubeconfigs;
mod oidc;
mod plugins;
mod proxies;
mod replies;
mod servers;
mod user;
