//! Carries an edit of a built object over to the base, the patch or the values where the field is written.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::Value;

use crate::document::{self, Kind, Node};
use crate::model::{Object, Origin, Site};
use crate::scan::{Action, Edit};

const IN_TEMPLATE: &str = "the object is rendered: change its template or its values";
const NOT_WRITTEN: &str = "the field is made by the build, and no file states it as it is";

/// The edit of a file that is meant to have this effect on the object. Whether it has is proved by building again.
pub fn in_file(edit: &Edit) -> Result<Cow<'_, Edit>, &'static str> {
    match edit.site.source.origin {
        Origin::File => return Ok(Cow::Borrowed(edit)),
        Origin::Stream => return Err("a stream cannot be edited"),
        Origin::Cluster => return Err("the object is in a cluster: change the manifest that it came from"),
        Origin::Rendered(_) if edit.site.source.build.is_none() => return Err(IN_TEMPLATE),
        Origin::Rendered(_) => {}
    }
    if edit.site.object.as_ref().is_some_and(|object| object.holder.is_some()) {
        return in_config(edit).map(Cow::Owned).ok_or(NOT_WRITTEN);
    }
    let is_printed = edit.site.template().is_some_and(|template| template.node.is_none());
    if is_printed && !edit.site.is_from_values() {
        return Err(IN_TEMPLATE);
    }
    let site = edit.site.written();
    let (Some(built), Some(written)) = (edit.site.node(), site.node()) else {
        let is_same_text = edit
            .site
            .source
            .text
            .as_ref()
            .zip(site.source.text.as_ref())
            .is_some_and(|(a, b)| Arc::ptr_eq(a, b));
        return if is_same_text {
            Ok(Cow::Owned(Edit { site: Site { node: None, ..site }, ..edit.clone() }))
        } else {
            Err(NOT_WRITTEN)
        };
    };
    let action = match &edit.action {
        Action::Set(Value::String(new))
            if edit.missing.is_empty() && built.is_scalar() && built.scalar() != written.scalar() =>
        {
            Action::Set(
                changed_part(built.scalar(), new, written.as_str().ok_or(NOT_WRITTEN)?)
                    .ok_or(NOT_WRITTEN)?
                    .into(),
            )
        }
        action if is_printed || is_same_field(built, written) => action.clone(),
        _ => return Err(NOT_WRITTEN),
    };
    Ok(Cow::Owned(Edit { site, action, ..edit.clone() }))
}

/// A component's config in a ConfigMap, which lies in a block of its base or in a generator's file.
fn in_config(edit: &Edit) -> Option<Edit> {
    let (holder, value) = edit.site.object.as_ref()?.holder.as_ref()?;
    let text = Site::of(holder, *value).written();
    let config = match text.node()? {
        block if block.is_scalar() => {
            Arc::new(Object::untyped(Arc::new(document::parse_block(block)?), 0, &text.source))
        }
        _ => text.object?,
    };
    let path = edit.site.field();
    let node = config.node().written_descendants().find(|node| {
        !node.is_lost() && Some(node.path_from(config.root)).filter(|it| !it.is_empty()) == path
    })?;
    Some(Edit { site: Site::of(&config, node.id()), ..edit.clone() })
}

/// A trace ends at the nearest map above, where a file does not state the field itself.
fn is_same_field(built: Node<'_>, written: Node<'_>) -> bool {
    let is_item = |node: Node<'_>| node.parent().is_some_and(|parent| parent.kind() == Kind::List);
    let is_in_json_patch =
        written.has_key("value") && written.parent().is_some_and(|operation| operation.get("op").is_some());
    let is_alike = built.is_scalar() && written.is_scalar() || built.kind() == written.kind();
    is_alike && (is_in_json_patch || built.key() == written.key() && is_item(built) == is_item(written))
}

/// What is written is often a part of the field, as a repository is of an image. None if the change lies outside it.
fn changed_part(old: &str, new: &str, written: &str) -> Option<String> {
    // Whole words, so that the part is not found inside another.
    let words = |text| -> Vec<&str> { str::split_inclusive(text, ['/', ':', '@', '=', ' ']).collect() };
    let (old_words, new_words) = (words(old), words(new));
    let same_start = old_words.iter().zip(&new_words).take_while(|(a, b)| a == b).count();
    let rest = (&old_words[same_start..], &new_words[same_start..]);
    let same_end = rest.0.iter().rev().zip(rest.1.iter().rev()).take_while(|(a, b)| a == b).count();
    let [removed, added] = [rest.0, rest.1].map(|words| words[..words.len() - same_end].concat());
    let separator = removed
        .chars()
        .last()
        .filter(|last| !last.is_alphanumeric() && added.ends_with(*last))
        .map_or(0, char::len_utf8);
    let (removed, added) = (&removed[..removed.len() - separator], &added[..added.len() - separator]);
    (!removed.is_empty() && written.matches(removed).count() == 1)
        .then(|| written.replacen(removed, added, 1))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_change_goes_to_the_part_that_is_written() {
        let (old, new) = ("k8s.gcr.io/team/web:2", "registry.k8s.io/team/web:2");
        for (written, result) in [
            ("k8s.gcr.io", Some("registry.k8s.io")),
            ("k8s.gcr.io/team/web", Some("registry.k8s.io/team/web")),
            ("k8s.gcr.io/team/web:1", Some("registry.k8s.io/team/web:1")),
            ("team/web", None),
        ] {
            assert_eq!(super::changed_part(old, new, written).as_deref(), result, "{written}");
        }
    }
}
