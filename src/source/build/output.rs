//! What one step of a build prints.

use std::sync::Arc;

use super::derived::Derived;
use super::field::Field;
use super::unbuilt::Unbuilt;
use super::workspace::Parsed;
use crate::disk::InputPath;
use crate::document::Text;
use crate::model::{Object, Origin, Source, SourceMap};

#[derive(Clone, Debug)]
pub struct Output {
    /// The chart, the kustomization, or the file that declares the root.
    pub path: InputPath,
    pub text: Arc<Text>,
    pub map: Arc<dyn SourceMap>,
}

impl Output {
    pub fn source(&self) -> Source {
        Source::new(self.path.clone(), Some(self.text.clone()), Origin::rendered(self.map.clone()))
    }

    /// For the next step. It must not lose a document that does not parse.
    pub fn documents(&self) -> Result<Vec<Arc<Object>>, Unbuilt> {
        let parsed = Parsed::new(self.source(), None);
        match parsed.fault() {
            Some((message, site)) => {
                Err(Unbuilt::broken(format!("its output cannot be read: {message}")).at(site))
            }
            None => Ok(parsed.documents),
        }
    }

    /// A step that gives each document a new text of the same shape.
    pub fn rewrite(
        &self,
        mut new_text: impl FnMut(&Arc<Object>) -> Result<String, Unbuilt>,
    ) -> Result<Self, Unbuilt> {
        let (mut text, mut map) = (String::new(), Derived::default());
        for document in self.documents()? {
            text += "---\n";
            map.add(text.len(), Field::root(&document));
            text += &new_text(&document)?;
            text.extend((!text.ends_with('\n')).then_some('\n'));
        }
        Ok(Self { path: self.path.clone(), text: Arc::new(Text::new(text)), map: Arc::new(map) })
    }

    /// Sets labels and annotations on each object's own metadata.
    pub fn with_metadata(&self, metadata: &serde_json::Value) -> Result<Self, Unbuilt> {
        self.rewrite(|document| {
            let mut json = document.node().to_json();
            for key in ["labels", "annotations"] {
                let added = metadata[key].as_object().filter(|added| !added.is_empty());
                let own = json.get_mut("metadata").and_then(serde_json::Value::as_object_mut);
                if let Some((added, own)) = added.zip(own) {
                    let mut merged = own.get(key).and_then(|it| it.as_object()).cloned().unwrap_or_default();
                    merged.extend(added.clone());
                    own.insert(key.to_owned(), merged.into());
                }
            }
            Ok(format!("{json:#}"))
        })
    }
}
