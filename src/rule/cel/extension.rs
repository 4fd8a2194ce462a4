//! The values of Kubernetes' URL, IP, CIDR and semver libraries.

use std::fmt;
use std::net::IpAddr;

use ipnet::IpNet;

#[derive(Debug, PartialEq, Eq)]
pub enum Extension {
    Url(UrlParts),
    Ip(IpAddr),
    /// The address keeps its host bits.
    Cidr(IpNet),
    /// Without its build metadata, which takes no part in comparisons.
    Semver(semver::Version),
}

#[derive(Debug, PartialEq, Eq)]
pub struct UrlParts {
    /// With the scheme in lower case.
    pub text: String,
    pub scheme: String,
    /// With the port.
    pub host: String,
    /// As written, like `query`.
    pub path: String,
    pub query: String,
}

impl Extension {
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Url(_) => "url",
            Self::Ip(_) => "ip",
            Self::Cidr(_) => "cidr",
            Self::Semver(_) => "semver",
        }
    }
}

impl fmt::Display for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Url(url) => f.write_str(&url.text),
            Self::Ip(address) => address.fmt(f),
            Self::Cidr(network) => network.fmt(f),
            Self::Semver(version) => version.fmt(f),
        }
    }
}
