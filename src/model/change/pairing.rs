//! Finds, for each object of the old state, the same object in the new one.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::difference::is_rewritten;
use super::place::{Place, tail};
use super::snapshot::Snapshot;
use crate::model::{Object, Site, address};

/// How many segments of two paths are compared to follow a folder that has moved.
const LONGEST_TAIL: usize = 6;

pub(super) type Pair<'a> = [&'a Arc<Object>; 2];

/// The API version is no part of it.
#[derive(PartialEq, Eq, Hash)]
struct Identity<'a> {
    kind_and_name: (&'a str, &'a str, &'a str),
    namespace: Option<&'a str>,
    is_fragment: bool,
    is_deployed: bool,
}

#[derive(Clone, Copy)]
struct Candidate<'a> {
    object: &'a Arc<Object>,
    place: &'a Place,
}

/// The objects of one identity that have no partner yet: the old ones, then the new ones.
type Candidates<'a> = [Vec<Candidate<'a>>; 2];

/// An object is in several pairs if its root is one build on one side, and one for each cluster on the other.
pub(super) fn pair<'a>(sides: [&'a Snapshot; 2]) -> Vec<Pair<'a>> {
    let mut pairs = Pairs::default();
    pairs.add_among(sides, |object| Some(&object.name));
    // A chart may give an object another name each time, which only its findings need to be followed through.
    let paired = pairs.paired.clone();
    pairs.add_among(sides, |object| {
        (!paired.contains(&address(object)) && has_random_name(object)).then_some("")
    });
    pairs.list
}

pub(super) fn kind_and_name(object: &Object) -> (&str, &str, &str) {
    let group = match object.group() {
        "extensions" => crate::model::group_of_kind(&object.kind).unwrap_or("extensions"),
        group => group,
    };
    (group, &object.kind, &object.name)
}

pub(super) fn has_random_name(object: &Arc<Object>) -> bool {
    object.node().at(&["metadata", "name"]).is_some_and(|name| Site::of(object, name.id()).is_random())
}

#[derive(Default)]
struct Pairs<'a> {
    list: Vec<Pair<'a>>,
    addresses: FxHashSet<[usize; 2]>,
    paired: FxHashSet<usize>,
}

impl<'a> Pairs<'a> {
    /// `name` gives what an object goes by, or none to leave it out.
    fn add_among(&mut self, sides: [&'a Snapshot; 2], name: impl Fn(&'a Arc<Object>) -> Option<&'a str>) {
        let mut groups = IndexMap::<Identity<'a>, Candidates<'a>>::new();
        for (side, snapshot) in sides.into_iter().enumerate() {
            for object in &snapshot.objects {
                let Some(name) = name(object) else { continue };
                let (group, kind, _) = kind_and_name(object);
                let identity = Identity {
                    kind_and_name: (group, kind, name),
                    namespace: object.namespace.as_deref().filter(|_| !object.is_cluster_scoped()),
                    is_fragment: object.is_fragment,
                    is_deployed: snapshot.deploys(object),
                };
                let candidates = snapshot.places_of(object).iter().map(|place| Candidate { object, place });
                groups.entry(identity).or_default()[side].extend(candidates);
            }
        }
        groups.into_values().for_each(|candidates| self.add_nearest(candidates));
    }

    /// From the same place outwards, so that an object which has moved is still one object.
    fn add_nearest(&mut self, mut left: Candidates<'a>) {
        let same_place = |it: &'a Place| [it.deployer.as_str(), &it.file, &it.root, &it.rendering];
        self.add_unambiguous(&mut left, same_place);
        self.add_unambiguous(&mut left, |it| [&it.deployer, it.folder(), "", &it.rendering]);
        self.add_unambiguous(&mut left, |it| [&it.deployer, "", "", &it.rendering]);
        self.drop_paired(&mut left);
        for count in (1..=LONGEST_TAIL).rev() {
            let key =
                |it: &'a Place| [tail(&it.deployer, count), tail(&it.file, count), &it.root, &it.rendering];
            self.add_unambiguous(&mut left, key);
        }
        self.add_unambiguous(&mut left, |it| ["", &it.file, &it.root, &it.rendering]);
        self.add_equal(&mut left);
        self.add_unambiguous(&mut left, same_place);
        self.drop_paired(&mut left);
        left.iter_mut().for_each(|side| side.dedup_by_key(|it| address(it.object)));
        self.add_unambiguous(&mut left, |it| ["", "", "", &it.rendering]);
        self.add_unambiguous(&mut left, |_| [""; 4]);
    }

    /// Pairs two objects if each is the only one on its side with their key.
    fn add_unambiguous(&mut self, left: &mut Candidates<'a>, key: impl Fn(&'a Place) -> [&'a str; 4]) {
        if left.iter().any(Vec::is_empty) {
            return;
        }
        let mut by_key = IndexMap::<_, Candidates<'a>>::new();
        for (side, candidates) in left.iter_mut().enumerate() {
            candidates.drain(..).for_each(|it| by_key.entry(key(it.place)).or_default()[side].push(it));
        }
        for [old, new] in by_key.into_values() {
            if let ([old], [new]) = (&old[..], &new[..]) {
                self.add([old.object, new.object]);
            } else {
                left[0].extend(old);
                left[1].extend(new);
            }
        }
    }

    fn add_equal(&mut self, [old, new]: &mut Candidates<'a>) {
        old.retain(|own| {
            let equal = new.iter().position(|other| !is_rewritten(own.object, other.object));
            equal.map(|position| self.add([own.object, new.remove(position).object])).is_none()
        });
    }

    fn drop_paired(&self, left: &mut Candidates<'a>) {
        left.iter_mut().for_each(|side| side.retain(|it| !self.paired.contains(&address(it.object))));
    }

    fn add(&mut self, pair: Pair<'a>) {
        if self.addresses.insert(pair.map(address)) {
            self.paired.extend(pair.map(address));
            self.list.push(pair);
        }
    }
}
