//! The sources of an Application.

use crate::source::build::field::Field;

/// `sources` wins over `source`.
pub fn sources(application: &Field) -> Vec<Field> {
    let several = application.items("spec.sources");
    if !several.is_empty() {
        return several;
    }
    // With the hydrator, what is deployed is what the dry source renders to.
    Vec::from_iter(application.at("spec.source").or_else(|| application.at("spec.sourceHydrator.drySource")))
}
