//! Making and changing calls and structures, with each field's name and kind checked as the code is built.
//!
//! ```
//! use retake_vulkan_schema::{View, make, set, view::VkViewport};
//! let mut viewport = make!(VkViewport { width: 4.0 });
//! set!(&mut viewport, VkViewport { height: 2.0 });
//! assert_eq!(VkViewport::of(&viewport).map(|read| read.width() * read.height()), Some(8.0));
//! ```
//!
//! Neither a name that the structure lacks nor a value of another kind builds:
//!
//! ```compile_fail,E0080
//! let viewport = retake_vulkan_schema::make!(VkViewport { depth: 4.0 });
//! ```
//!
//! ```compile_fail,E0080
//! let viewport = retake_vulkan_schema::make!(VkViewport { width: 4 });
//! ```
//!
//! ```compile_fail,E0080
//! let mut viewport = retake_vulkan_schema::make!(VkViewport { width: 4.0 });
//! retake_vulkan_schema::set!(&mut viewport, VkViewport { depth: 2.0 });
//! ```

use crate::fields::{IntoValue, put};
use crate::views::Owned;
use crate::{Field, Owner, form};
use retake_format::Value;

/// A structure, or with round brackets a call, whose other fields are zero: `make!(VkExtent2D { width: 4 })`.
#[macro_export]
macro_rules! make {
    ($name:ident { $($field:ident: $value:expr),* $(,)? }) => {{
        const OWNER: $crate::Owner = $crate::Owner::Structure($crate::st::$name);
        $crate::make!(@fill $crate::Value::Struct($crate::st::$name, $crate::blank(OWNER.fields())), $($field: $value),*)
    }};
    ($name:ident ( $($field:ident: $value:expr),* $(,)? )) => {{
        const OWNER: $crate::Owner = $crate::Owner::Command($crate::cmd::$name);
        $crate::make!(@fill $crate::Call::new($crate::cmd::$name, $crate::blank(OWNER.fields())), $($field: $value),*)
    }};
    (@fill $blank:expr, $($field:ident: $value:expr),*) => {{
        #[allow(unused_mut)]
        let mut made = $blank;
        $($crate::field_mut!(@in &[OWNER], &mut made, $field).set($value);)*
        made
    }};
}

/// Sets fields of a call or a structure, which the named view must be able to read. Setting an array sets its count.
#[macro_export]
macro_rules! set {
    ($holder:expr, $view:ident { $($field:ident: $value:expr),* $(,)? }) => {{
        let holder = &mut *$holder;
        $($crate::field_mut!(holder, $view.$field).set($value);)*
    }};
}

/// The [`FieldMut`] for one field of a call or a structure, which the named view must be able to read.
#[macro_export]
macro_rules! field_mut {
    (@in $members:expr, $holder:expr, $field:ident) => {{
        const FORM: u8 = $crate::form::of_field($members, $crate::field::$field);
        $crate::edit::FieldMut::<FORM>::new(&mut *$holder, $members, $crate::field::$field)
    }};
    ($holder:expr, $view:ident.$field:ident) => {
        $crate::field_mut!(@in <$crate::view::$view as $crate::View>::MEMBERS, $holder, $field)
    };
}

/// One field, to be changed.
pub struct FieldMut<'a, const FORM: u8> {
    fields: &'static [Field],
    values: &'a mut [Value],
    position: usize,
}

impl<'a, const FORM: u8> FieldMut<'a, FORM> {
    /// Panics if neither `holder` nor its argument is among `members`.
    #[doc(hidden)]
    pub fn new(holder: &'a mut impl Owned, members: &[Owner], name: &str) -> Self {
        let (fields, values, position) = locate(holder, members, name);
        Self { fields, values, position }
    }

    pub fn set<T: IntoValue>(self, value: T) {
        const {
            let is_array_of_any = T::FORM == form::ARRAY && FORM & form::ARRAY != 0;
            assert!(
                T::FORM == FORM || T::FORM == form::ANY || is_array_of_any,
                "the field holds another kind of value"
            );
        }
        put(self.fields, self.values, self.position, value.into_value());
    }

    /// Clears the bits of `off`, then sets those of `on`.
    pub fn change_bits<Off: IntoValue, On: IntoValue>(self, off: Off, on: On) {
        const { assert!(FORM == form::WHOLE && Off::FORM == FORM && On::FORM == FORM, "only whole numbers have bits") }
        let bits = crate::views::read::whole;
        let changed = bits(&self.values[self.position]) & !bits(&off.into_value()) | bits(&on.into_value());
        self.set(changed);
    }

    pub fn insert(self, bits: impl IntoValue) {
        self.change_bits(0_u64, bits);
    }

    pub fn remove(self, bits: impl IntoValue) {
        self.change_bits(bits, 0_u64);
    }

    pub fn items(self) -> &'a mut [Value] {
        const { assert!(FORM & form::ARRAY != 0, "the field is not an array") }
        if let Value::Array(items) = &mut self.values[self.position] { items } else { &mut [] }
    }
}

fn locate<'a>(holder: &'a mut impl Owned, members: &[Owner], name: &str) -> (&'static [Field], &'a mut [Value], usize) {
    let is_member = |owner: Option<Owner>| owner.is_some_and(|owner| members.contains(&owner));
    let (fields, values) = if is_member(holder.owner()) {
        holder.parts_mut()
    } else {
        let argument = holder.argument_mut().filter(|argument| is_member(argument.owner()));
        crate::Fields::parts_mut(argument.expect("the view named can read what is changed"))
    };
    let position = fields.iter().position(|field| field.name == name).expect("the build checked the name");
    (fields, values, position)
}
