//! How a node was written.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(u16);

impl Flags {
    pub const NONE: Self = Self(0);
    /// Overwritten by a duplicate key or a merge, and so not part of the document.
    pub const SHADOWED: Self = Self(1);
    /// The root of a copy that an alias or a merge made. The spans below it lie at the anchor.
    pub const ALIASED: Self = Self(1 << 1);
    /// Carries an anchor that an alias uses.
    pub const ANCHORED: Self = Self(1 << 2);
    /// A collection in `{}` or `[]`.
    pub const FLOW: Self = Self(1 << 3);
    /// A string that stands for a value which another tool fills in.
    pub const PLACEHOLDER: Self = Self(1 << 4);
    /// An entry that a `<<` brought into its map.
    pub const MERGED: Self = Self(1 << 5);
    /// Its key is a boolean or number that kubectl prints differently from how it is written.
    pub const RETYPED_KEY: Self = Self(1 << 6);
    /// A value of a Secret, overwritten with `*`. The source text still holds it.
    pub const CONCEALED: Self = Self(1 << 7);
    /// A concealed value that was one word and then a line break.
    pub const ENDS_IN_NEWLINE: Self = Self(1 << 8);
    /// An entry whose key the API's type for its map does not have.
    pub const UNKNOWN_FIELD: Self = Self(1 << 9);

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
