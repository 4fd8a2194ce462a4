//! The large parts of stored objects that no built-in rule reads.

use std::borrow::Cow;

use super::discovery::Resource;
use crate::source::files::mentions_a_config;

/// What becomes of a value.
#[derive(Clone, Copy)]
pub enum Trim {
    /// Keep it, but for these keys of it or of its items. `*` is every key.
    Within(&'static [(&'static str, Trim)]),
    Drop,
    /// Empty it if it is large and no component's config.
    LargeText,
    /// Of a large manifest in JSON, keep `apiVersion` and `kind`.
    LargeManifest,
}

use Trim::{Drop, LargeManifest, LargeText, Within};

const LARGE: usize = 4096;

const METADATA: (&str, Trim) = ("metadata", Within(&[("managedFields", Drop)]));
/// The last-applied annotation repeats the whole object, bulk included.
const BULKY_METADATA: (&str, Trim) = (
    "metadata",
    Within(&[
        ("managedFields", Drop),
        ("annotations", Within(&[("kubectl.kubernetes.io/last-applied-configuration", LargeManifest)])),
    ]),
);
const VALUES: Trim = Within(&[("*", LargeText)]);

impl Trim {
    pub const NOTHING: Self = Within(&[]);
    pub const MANAGED_FIELDS: Self = Within(&[METADATA]);

    pub fn unread_parts_of(resource: &Resource) -> Self {
        match (resource.group.as_str(), resource.kind.as_str()) {
            ("", "Node") => Within(&[METADATA, ("status", Within(&[("images", Drop)]))]),
            ("", "ConfigMap") => Within(&[BULKY_METADATA, ("data", VALUES), ("binaryData", VALUES)]),
            ("apiextensions.k8s.io", "CustomResourceDefinition") => {
                Within(&[BULKY_METADATA, ("spec", Within(&[("versions", Within(&[("schema", Drop)]))]))])
            }
            _ => Self::MANAGED_FIELDS,
        }
    }

    #[inline]
    pub fn under(self, key: &str) -> Self {
        let Within(trims) = self else { return Self::NOTHING };
        trims.iter().find(|(name, _)| *name == key || *name == "*").map_or(Self::NOTHING, |(_, trim)| *trim)
    }

    #[inline]
    pub fn shorten(self, text: &str) -> Cow<'_, str> {
        #[derive(serde::Deserialize, serde::Serialize)]
        #[serde(rename_all = "camelCase")]
        struct TypeMeta {
            api_version: String,
            kind: String,
        }
        match self {
            LargeText if text.len() > LARGE && !mentions_a_config(text) => "".into(),
            LargeManifest if text.len() > LARGE => {
                let head = serde_json::from_str::<TypeMeta>(text);
                head.and_then(|head| serde_json::to_string(&head)).unwrap_or_default().into()
            }
            _ => text.into(),
        }
    }
}
