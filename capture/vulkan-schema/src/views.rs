//! Typed reading of calls and structures. The types themselves are generated, in [`view`](crate::view).
//!
//! A view borrows a call or a structure, and has a method for each field, under the registry's name:
//!
//! ```
//! use retake_vulkan_schema::{View, make, view::VkBufferCreateInfo};
//! let call = make!(vkCreateBuffer(pCreateInfo: make!(VkBufferCreateInfo { size: 64 })));
//! assert_eq!(VkBufferCreateInfo::of(&call).map(|info| info.size()), Some(64));
//! ```
//!
//! A field that the structure lacks fails the build:
//!
//! ```compile_fail,E0599
//! use retake_vulkan_schema::{View, make, view::VkBufferCreateInfo};
//! let call = make!(vkCreateBuffer(pCreateInfo: make!(VkBufferCreateInfo { size: 64 })));
//! assert_eq!(VkBufferCreateInfo::of(&call).map(|info| info.range()), Some(64));
//! ```
//!
//! So does looking for a structure in a chain that it cannot join:
//!
//! ```compile_fail,E0277
//! use retake_vulkan_schema::{View, view::{VkBufferCreateInfo, VkImageStencilUsageCreateInfo}};
//! fn has_stencil_usage(info: VkBufferCreateInfo) -> bool {
//!     info.chained::<VkImageStencilUsageCreateInfo>().is_some()
//! }
//! ```
//!
//! What a view reads must agree with the tables, as all that comes from a [`Reader`](crate::Reader) or has passed
//! [`check_call`](crate::check_call) does. A value of the wrong type is a panic, never a zero.

use crate::fields::{IntoValue, NULL, next_in_chain, visit};
use crate::{Fields, Owner};
use retake_format::{Call, Value};

/// A call, or a value that may be a structure.
pub trait Owned: Fields {
    fn owner(&self) -> Option<Owner>;

    /// The structure that a call's view may read in place of the call. A value has none.
    fn argument(&self) -> &Value {
        &NULL
    }

    fn argument_mut(&mut self) -> Option<&mut Value> {
        None
    }
}

impl Owned for Call {
    fn owner(&self) -> Option<Owner> {
        Some(Owner::Command(self.command))
    }

    fn argument(&self) -> &Value {
        self.info()
    }

    fn argument_mut(&mut self) -> Option<&mut Value> {
        self.info_mut()
    }
}

impl Owned for Value {
    fn owner(&self) -> Option<Owner> {
        if let Self::Struct(id, _) = self { Some(Owner::Structure(*id)) } else { None }
    }
}

/// What a view holds: which of its members it reads, and that one's values.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    member: usize,
    values: &'a [Value],
}

impl<'a> Place<'a> {
    fn of(members: &[Owner], holder: &'a impl Owned) -> Option<Self> {
        let owner = holder.owner()?;
        Some(Self { member: members.iter().position(|member| *member == owner)?, values: holder.parts().1 })
    }

    /// The field that lies at these positions in the members that have it.
    #[inline]
    pub(crate) fn field(self, positions: &[Option<usize>]) -> &'a Value {
        positions[self.member].map_or(&NULL, |position| &self.values[position])
    }
}

/// The registry lets this structure join the `pNext` chain of a `Base`.
pub trait Extends<Base> {}

pub trait View<'a>: Copy {
    /// The commands and structures that it reads.
    const MEMBERS: &'static [Owner];

    fn at(place: Place<'a>) -> Self;
    fn place(self) -> Place<'a>;

    /// `None` for anything but a member. A call also counts as its first structure, so that one view reads both a
    /// command and the successor that gathers its arguments.
    fn of(holder: &'a impl Owned) -> Option<Self> {
        Place::of(Self::MEMBERS, holder).or_else(|| Place::of(Self::MEMBERS, holder.argument())).map(Self::at)
    }

    /// The member that is being read.
    fn owner(self) -> Owner {
        Self::MEMBERS[self.place().member]
    }

    fn chained<Link: View<'a> + Extends<Self>>(self) -> Option<Link> {
        let first = next_in_chain((self.owner().fields(), self.place().values));
        std::iter::successors(first, |link| next_in_chain(link.parts())).find_map(Link::of)
    }

    /// Every structure of one view inside this one, at any depth.
    fn nested<Inner: View<'a>>(self) -> Vec<Inner> {
        let mut found = Vec::new();
        visit((self.owner().fields(), self.place().values), &mut |_, value| found.extend(Inner::of(value)));
        found
    }

    /// A copy of a structure, or the arguments of a call as an array.
    fn to_value(self) -> Value {
        match self.owner() {
            Owner::Structure(id) => Value::Struct(id, self.place().values.to_vec()),
            Owner::Command(_) => Value::Array(self.place().values.to_vec()),
        }
    }
}

/// The elements of an array. A null pointer has none.
#[derive(Clone)]
pub struct Items<'a, T> {
    values: std::slice::Iter<'a, Value>,
    convert: fn(&'a Value) -> T,
}

impl<'a, T> Items<'a, T> {
    #[inline]
    pub(crate) fn new(array: &'a Value, convert: fn(&'a Value) -> T) -> Self {
        Self { values: array.children().iter(), convert }
    }

    pub fn get(&self, index: usize) -> Option<T> {
        self.values.as_slice().get(index).map(self.convert)
    }

    /// Each element beside its untyped value.
    pub fn with_values(self) -> impl Iterator<Item = (T, &'a Value)> {
        self.values.map(move |value| ((self.convert)(value), value))
    }

    pub fn is_empty(&self) -> bool {
        self.values.len() == 0
    }
}

impl<T> Iterator for Items<'_, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.values.next().map(self.convert)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.values.size_hint()
    }
}

impl<T> ExactSizeIterator for Items<'_, T> {}

impl<T> IntoValue for Items<'_, T> {
    const FORM: u8 = crate::form::ARRAY;

    fn into_value(self) -> Value {
        Value::Array(self.values.cloned().collect())
    }
}

/// What the generated methods are made of.
pub(crate) mod read {
    use super::View;
    use retake_format::Value;
    use std::borrow::Cow;

    #[cold]
    fn unchecked(value: &Value) -> ! {
        panic!("{value:?} is not of its field's type")
    }

    #[inline]
    pub fn one<'a, T>(value: &'a Value, convert: fn(&'a Value) -> T) -> T {
        convert(value)
    }

    #[inline]
    pub fn optional<'a, T>(value: &'a Value, convert: fn(&'a Value) -> T) -> Option<T> {
        (!matches!(value, Value::Null)).then(|| convert(value))
    }

    #[inline]
    pub fn whole(value: &Value) -> u64 {
        value.as_u64().unwrap_or_else(|| unchecked(value))
    }

    pub fn float(value: &Value) -> f32 {
        if let Value::F32(number) = value { *number } else { unchecked(value) }
    }

    pub fn text(value: &Value) -> Cow<'_, str> {
        String::from_utf8_lossy(value.as_text().unwrap_or_else(|| unchecked(value)))
    }

    pub fn structure<'a, V: View<'a>>(value: &'a Value) -> V {
        V::of(value).unwrap_or_else(|| unchecked(value))
    }
}
