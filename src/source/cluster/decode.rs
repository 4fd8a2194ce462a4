//! Turns a page of a list into one tree for each item, in one pass and with nothing in between.

use std::fmt;

use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde_json::value::RawValue;

use super::discovery::Resource;
use super::trim::Trim;
use crate::document::{Builder, Flags, Key, Kind, Span, Tree, limits};

/// serde_json reads 128 levels, so a value this deep gets a reader of its own.
const LEVELS_FOR_ONE_READER: usize = 100;

/// One object of a list.
pub struct Item {
    pub tree: Tree,
    /// It is nested past the limit, and lacks what lies there.
    pub is_too_deep: bool,
}

pub fn for_each_item(
    page: &str,
    resource: &Resource,
    trim: Trim,
    take: impl FnMut(Item),
) -> serde_json::Result<()> {
    let mut reader = serde_json::Deserializer::from_str(page);
    reader.deserialize_map(List { resource, trim, take })?;
    reader.end()
}

struct List<'a, F> {
    resource: &'a Resource,
    trim: Trim,
    take: F,
}

impl<'de, F: FnMut(Item)> Visitor<'de> for List<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of objects")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut page: A) -> Result<(), A::Error> {
        let mut is_list = false;
        while let Some(key) = page.next_key::<String>()? {
            match key.as_str() {
                "items" => {
                    is_list = true;
                    page.next_value_seed(Items(&mut self))?;
                }
                // An empty list of some kinds has no `items`, such as of admission policies in Kubernetes 1.30.
                "kind" => {
                    is_list |= page.next_value::<String>()?.strip_suffix("List") == Some(&self.resource.kind)
                }
                _ => drop(page.next_value::<IgnoredAny>()?),
            }
        }
        if is_list { Ok(()) } else { Err(de::Error::missing_field("items")) }
    }
}

struct Items<'a, 'b, F>(&'a mut List<'b, F>);

impl<'de, F: FnMut(Item)> DeserializeSeed<'de> for Items<'_, '_, F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, items: D) -> Result<(), D::Error> {
        items.deserialize_any(self)
    }
}

impl<'de, F: FnMut(Item)> Visitor<'de> for Items<'_, '_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let mut builder = Builder::new(None);
        loop {
            let root_of = Some(self.0.resource);
            let (key, trim, mut is_too_deep) = (Key::default(), self.0.trim, false);
            let root =
                Value { builder: &mut builder, key, trim, root_of, depth: 0, is_too_deep: &mut is_too_deep };
            if items.next_element_seed(root)?.is_none() {
                return Ok(());
            }
            let tree = builder.take();
            if tree.root().kind() != Kind::Map {
                return Err(de::Error::custom("an item is no object"));
            }
            (self.0.take)(Item { tree, is_too_deep });
        }
    }
}

/// Adds the next JSON value to the tree.
struct Value<'a> {
    builder: &'a mut Builder,
    key: Key,
    trim: Trim,
    /// For an item itself, which takes `apiVersion` and `kind` from its list.
    root_of: Option<&'a Resource>,
    /// How many maps and lists hold it.
    depth: usize,
    is_too_deep: &'a mut bool,
}

impl Value<'_> {
    fn scalar<E>(self, kind: Kind, text: &str) -> Result<(), E> {
        self.builder.scalar(self.key, kind, text, Span::default(), Flags::NONE);
        Ok(())
    }

    fn child(&mut self, key: Key, trim: Trim) -> Value<'_> {
        Value {
            builder: self.builder,
            key,
            trim,
            root_of: None,
            depth: self.depth + 1,
            is_too_deep: self.is_too_deep,
        }
    }
}

impl<'de> DeserializeSeed<'de> for Value<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        if self.depth != limits::DEPTH && self.depth % LEVELS_FOR_ONE_READER != LEVELS_FOR_ONE_READER - 1 {
            return value.deserialize_any(self);
        }
        let text = <&RawValue>::deserialize(value)?.get();
        if self.depth == limits::DEPTH && text.starts_with(['{', '[']) {
            *self.is_too_deep = true;
            return Ok(());
        }
        serde_json::Deserializer::from_str(text).deserialize_any(self).map_err(de::Error::custom)
    }
}

impl<'de> Visitor<'de> for Value<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.scalar(Kind::Null, "")
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.scalar(Kind::Bool, if value { "true" } else { "false" })
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.scalar(Kind::Int, &value.to_string())
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.scalar(Kind::Int, &value.to_string())
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.scalar(Kind::Float, &serde_json::Value::from(value).to_string())
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        let kept = self.trim.shorten(value);
        self.scalar(Kind::String, &kept)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        self.builder.open(self.key, Kind::List, 0, Flags::NONE);
        while items.next_element_seed(self.child(Key::default(), self.trim))?.is_some() {}
        self.builder.close(0);
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        self.builder.open(self.key, Kind::Map, 0, Flags::NONE);
        if let Some(resource) = self.root_of {
            for (name, text) in [("apiVersion", &resource.api_version), ("kind", &resource.kind)] {
                let key = self.builder.key(name, Span::default());
                self.child(key, Trim::NOTHING).scalar(Kind::String, text)?;
            }
        }
        while let Some(entry) = entries.next_key_seed(EntryKey(&mut self))? {
            match entry {
                Some((key, trim)) => entries.next_value_seed(self.child(key, trim))?,
                None => drop(entries.next_value::<IgnoredAny>()?),
            }
        }
        self.builder.close(0);
        Ok(())
    }
}

/// Reads a key of this map; none if its entry is left out.
struct EntryKey<'a, 'b>(&'a mut Value<'b>);

impl<'de> DeserializeSeed<'de> for EntryKey<'_, '_> {
    type Value = Option<(Key, Trim)>;

    fn deserialize<D: Deserializer<'de>>(self, key: D) -> Result<Self::Value, D::Error> {
        key.deserialize_str(self)
    }
}

impl Visitor<'_> for EntryKey<'_, '_> {
    type Value = Option<(Key, Trim)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
        Ok(match self.0.trim.under(name) {
            Trim::Drop => None,
            _ if self.0.root_of.is_some() && matches!(name, "apiVersion" | "kind") => None,
            trim => Some((self.0.builder.key(name, Span::default()), trim)),
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn decode(kind: &str, page: &str) -> serde_json::Result<Vec<serde_json::Value>> {
        let (group, api_version, plural) = (String::new(), "v1".to_owned(), String::new());
        let resource = Resource { group, api_version, kind: kind.to_owned(), plural, is_namespaced: true };
        let mut items = Vec::new();
        for_each_item(page, &resource, Trim::unread_parts_of(&resource), |item| {
            items.push(item.tree.root().to_json())
        })?;
        Ok(items)
    }

    #[test]
    fn keeps_every_value_but_managed_fields() {
        let spec = json!({"a\"b": [1, -2, 0.5, true, null, "é\n${X}"], "kind": "own", "managedFields": {}});
        let item = json!({"kind": "Pod", "metadata": {"managedFields": [{}], "name": "a"}, "spec": spec});
        assert_eq!(
            decode("Pod", &json!({"items": [item], "metadata": {}}).to_string()).unwrap(),
            [json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec})]
        );
    }

    #[test]
    fn empties_large_values_that_hold_no_component_config() {
        let large = "x".repeat(5000);
        let config = format!("apiVersion: kubelet.config.k8s.io/v1beta1\n#{large}");
        let data = json!({"small": "x", "large": large, "kubelet": config});
        let applied = json!({"apiVersion": "v1", "kind": "ConfigMap", "data": data}).to_string();
        let annotation = "kubectl.kubernetes.io/last-applied-configuration";
        let item = json!({"metadata": {"annotations": {annotation: applied}}, "data": data});
        let kept = &decode("ConfigMap", &json!({"items": [item]}).to_string()).unwrap()[0];
        assert_eq!(kept["data"], json!({"small": "x", "large": "", "kubelet": config}));
        assert_eq!(kept["metadata"]["annotations"][annotation], r#"{"apiVersion":"v1","kind":"ConfigMap"}"#);
    }

    #[test]
    fn an_empty_list_may_lack_its_items() {
        assert!(decode("Pod", r#"{"kind": "PodList", "metadata": {}}"#).unwrap().is_empty());
        assert!(decode("Pod", r#"{"kind": "Status", "metadata": {}}"#).is_err());
    }

    #[test]
    fn only_a_whole_list_is_a_list() {
        assert!(decode("Pod", r#"{"items": null}"#).unwrap().is_empty());
        for page in ["", "{}", "[]", "<html>", r#"{"items": [{}"#, r#"{"items": [1]}"#, r#"{"items": []} x"#]
        {
            assert!(decode("Pod", page).is_err(), "{page}");
        }
    }
}
