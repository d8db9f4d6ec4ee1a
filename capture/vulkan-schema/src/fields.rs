//! What every call and structure offers, whatever its type: its values, its chain and its handles.
//!
//! Single fields are read through [`views`](crate::views), and changed through [`edit`](crate::edit).

use crate::{COMMANDS, Class, Field, Kind, Len, STRUCTURES, Shape, When, form};
use ash::vk;
use retake_format::{Call, Scalar, Value};

pub static NULL: Value = Value::Null;

#[allow(deprecated)]
pub trait Fields {
    fn parts(&self) -> (&'static [Field], &[Value]);
    fn parts_mut(&mut self) -> (&'static [Field], &mut [Value]);

    /// The structure of this type in the `pNext` chain.
    fn chained(&self, id: u32) -> &Value {
        match next_in_chain(self.parts()).unwrap_or(&NULL) {
            next @ Value::Struct(found, _) if *found != id => next.chained(id),
            next => next,
        }
    }

    fn chained_mut(&mut self, id: u32) -> Option<&mut Value> {
        let next = next_in_chain_mut(self.parts_mut())?;
        if matches!(next, Value::Struct(found, _) if *found == id) { Some(next) } else { next.chained_mut(id) }
    }

    /// Puts a structure at the head of the chain.
    fn chain(&mut self, mut link: Value) {
        let Some(next) = next_in_chain_mut(self.parts_mut()) else { return };
        next_in_chain_mut(link.parts_mut()).into_iter().for_each(|rest| *rest = std::mem::take(next));
        *next = link;
    }

    /// Takes the structure of this type out of the chain.
    fn unchain(&mut self, id: u32) -> Value {
        let Some(link) = self.chained_mut(id) else { return Value::Null };
        let rest = next_in_chain_mut(link.parts_mut()).map(std::mem::take).unwrap_or_default();
        std::mem::replace(link, rest)
    }

    /// Visits every value at any depth, outer before inner. The elements of an array are visited in its place.
    fn visit<'a>(&'a self, visitor: &mut dyn FnMut(&'static Field, &'a Value)) {
        visit(self.parts(), visitor);
    }

    fn visit_mut(&mut self, visitor: &mut dyn FnMut(&'static Field, &mut Value)) {
        let (fields, values) = self.parts_mut();
        for (field, value) in fields.iter().zip(values) {
            for item in if let Value::Array(items) = value { &mut items[..] } else { std::slice::from_mut(value) } {
                visitor(field, item);
                item.visit_mut(visitor);
            }
        }
    }

    /// Every handle that is not null, outputs included.
    fn visit_handles(&self, mut visitor: impl FnMut(&'static Field, Class, u64)) {
        self.visit(&mut |field, value| {
            if let (Kind::Handle(class), &Value::Handle(handle @ 1..)) = (field.kind, value) {
                visitor(field, class, handle);
            }
        });
    }

    fn map_handles(&mut self, mut map: impl FnMut(&'static Field, Class, u64) -> u64) {
        self.visit_mut(&mut |field, value| {
            if let (Kind::Handle(class), Value::Handle(handle @ 1..)) = (field.kind, value) {
                *handle = map(field, class, *handle);
            }
        });
    }

    /// Every typed device address that is not null.
    fn visit_addresses(&self, mut visitor: impl FnMut(&'static Field, u64)) {
        self.visit(&mut |field, value| {
            if let (Kind::Address, &Value::Uint(address @ 1..)) = (field.kind, value) {
                visitor(field, address);
            }
        });
    }

    /// The object that a call makes.
    fn created(&self) -> Option<(Class, u64)> {
        let (fields, values) = self.parts();
        match fields.last().filter(|field| field.output)?.kind {
            Kind::Handle(class) => Some((class, values.last()?.as_u64()?)),
            _ => None,
        }
    }

    /// The structure that describes what a call makes or does: its first one.
    fn info(&self) -> &Value {
        let (fields, values) = self.parts();
        match fields.iter().position(|field| matches!(field.kind, Kind::Struct(_))).map(|position| &values[position]) {
            Some(Value::Array(items)) => items.first().unwrap_or(&NULL),
            info => info.unwrap_or(&NULL),
        }
    }

    fn info_mut(&mut self) -> Option<&mut Value> {
        let (fields, values) = self.parts_mut();
        match &mut values[fields.iter().position(|field| matches!(field.kind, Kind::Struct(_)))?] {
            Value::Array(items) => items.first_mut(),
            info => Some(info),
        }
    }

    #[deprecated = "a misspelt name reads as nothing; use a view"]
    fn get(&self, name: &str) -> &Value {
        let (fields, values) = self.parts();
        fields.iter().position(|field| field.name == name).and_then(|position| values.get(position)).unwrap_or(&NULL)
    }

    #[deprecated = "a misspelt name passes unseen; use `set!` or `field_mut!`"]
    fn get_mut(&mut self, name: &str) -> Option<&mut Value> {
        let (fields, values) = self.parts_mut();
        values.get_mut(fields.iter().position(|field| field.name == name)?)
    }

    #[deprecated = "a misspelt name reads as nothing; use a view"]
    fn has(&self, name: &str) -> bool {
        *self.get(name) != Value::Null
    }

    /// A whole number or a handle.
    #[deprecated = "a misspelt name reads as nothing; use a view"]
    fn u64(&self, name: &str) -> u64 {
        self.get(name).as_u64().unwrap_or(0)
    }

    #[deprecated = "a misspelt name reads as nothing; use a view"]
    fn u32(&self, name: &str) -> u32 {
        self.u64(name) as u32
    }

    #[deprecated = "a misspelt name reads as nothing; use a view"]
    fn f32(&self, name: &str) -> f32 {
        if let Value::F32(number) = self.get(name) { *number } else { 0.0 }
    }

    #[deprecated = "a misspelt name reads as nothing; use a view"]
    fn items(&self, name: &str) -> &[Value] {
        if let Value::Array(items) = self.get(name) { items } else { &[] }
    }

    #[deprecated = "a misspelt name passes unseen; use `set!` or `field_mut!`"]
    fn items_mut(&mut self, name: &str) -> &mut [Value] {
        if let Some(Value::Array(items)) = self.get_mut(name) { items } else { &mut [] }
    }

    #[deprecated = "a misspelt name reads as nothing; use a view"]
    fn numbers(&self, name: &str) -> impl Iterator<Item = u64> {
        self.items(name).iter().filter_map(Value::as_u64)
    }

    #[deprecated = "a misspelt name reads as nothing; use a view"]
    fn text(&self, name: &str) -> String {
        String::from_utf8_lossy(self.get(name).as_text().unwrap_or_default()).into_owned()
    }

    /// Sets a field if there is one. Setting an array sets its count.
    #[deprecated = "a misspelt name passes unseen; use `set!` or `field_mut!`"]
    fn set(&mut self, name: &str, value: impl IntoValue) {
        let (fields, values) = self.parts_mut();
        let Some(position) = fields.iter().position(|field| field.name == name) else { return };
        put(fields, values, position, value.into_value());
    }

    #[deprecated = "a misspelt name passes unseen; use `set!` or `field_mut!`"]
    fn with(mut self, name: &str, value: impl IntoValue) -> Self
    where
        Self: Sized,
    {
        self.set(name, value);
        self
    }

    /// Clears the bits of `off` in a field, then sets those of `on`.
    #[deprecated = "a misspelt name passes unseen; use `set!` or `field_mut!`"]
    fn change_bits(&mut self, name: &str, off: impl IntoValue, on: impl IntoValue) {
        let bits = |value: Value| value.as_u64().unwrap_or(0);
        self.set(name, self.u64(name) & !bits(off.into_value()) | bits(on.into_value()));
    }

    #[deprecated = "a misspelt name reads as nothing; use a view"]
    fn has_bits(&self, name: &str, any: impl IntoValue) -> bool {
        self.u64(name) & any.into_value().as_u64().unwrap_or(0) != 0
    }

    #[deprecated = "a misspelt name reads as nothing; use a view"]
    fn is(&self, name: &str, value: impl IntoValue) -> bool {
        self.get(name).as_u64().is_some_and(|number| Some(number) == value.into_value().as_u64())
    }
}

impl Fields for Value {
    fn parts(&self) -> (&'static [Field], &[Value]) {
        if let Self::Struct(id, values) = self { (STRUCTURES[*id as usize].fields, values) } else { (&[], &[]) }
    }

    fn parts_mut(&mut self) -> (&'static [Field], &mut [Value]) {
        if let Self::Struct(id, values) = self { (STRUCTURES[*id as usize].fields, values) } else { (&[], &mut []) }
    }
}

impl Fields for Call {
    fn parts(&self) -> (&'static [Field], &[Value]) {
        (COMMANDS[self.command as usize].fields, &self.args)
    }

    fn parts_mut(&mut self) -> (&'static [Field], &mut [Value]) {
        (COMMANDS[self.command as usize].fields, &mut self.args)
    }
}

pub(crate) fn visit<'a>(
    (fields, values): (&'static [Field], &'a [Value]),
    visitor: &mut dyn FnMut(&'static Field, &'a Value),
) {
    for (field, value) in fields.iter().zip(values) {
        for item in if let Value::Array(items) = value { &items[..] } else { std::slice::from_ref(value) } {
            visitor(field, item);
            visit(item.parts(), visitor);
        }
    }
}

/// `pNext` is the first stored field of any structure that has one.
pub(crate) fn next_in_chain<'a>((fields, values): (&[Field], &'a [Value])) -> Option<&'a Value> {
    values.first().filter(|_| fields[0].kind == Kind::Next)
}

fn next_in_chain_mut<'a>((fields, values): (&[Field], &'a mut [Value])) -> Option<&'a mut Value> {
    values.first_mut().filter(|_| fields[0].kind == Kind::Next)
}

/// Sets one field, and its count if it is an array.
pub(crate) fn put(fields: &[Field], values: &mut [Value], position: usize, value: Value) {
    let value = typed(fields[position].kind, value);
    match (fields[position].shape, &value) {
        (Shape::Array(Len::Field(count)), Value::Array(items)) => values[count] = Value::Uint(items.len() as u64),
        (Shape::Array(Len::Field(count)), Value::Bytes(bytes)) => values[count] = Value::Uint(bytes.len() as u64),
        _ => {}
    }
    values[position] = value;
}

/// Gives a plain number the variant that its field stores.
fn typed(kind: Kind, value: Value) -> Value {
    match (kind, value) {
        (Kind::Handle(_), Value::Uint(number)) => Value::Handle(number),
        (Kind::Number(Scalar::I32), Value::Uint(number)) => Value::Int((number as i32).into()),
        (_, Value::Array(items)) => Value::Array(items.into_iter().map(|item| typed(kind, item)).collect()),
        (_, value) => value,
    }
}

/// A zero or a null for each field.
pub fn blank(fields: &[Field]) -> Vec<Value> {
    let zero = |kind| match kind {
        Kind::Number(Scalar::F32) => Value::F32(0.0),
        Kind::Struct(id) => Value::Struct(id, blank(STRUCTURES[id as usize].fields)),
        Kind::ClearValue => Value::Bytes(vec![0; kind.size()]),
        Kind::Text | Kind::Next | Kind::Data => Value::Null,
        _ => typed(kind, Value::Uint(0)),
    };
    let blank = |field: &Field| match field.shape {
        // A member of a union.
        Shape::One if matches!(field.when, When::OneOf(..) | When::Never) => Value::Null,
        Shape::One => zero(field.kind),
        Shape::Inline(count) => Value::Array(vec![zero(field.kind); count]),
        Shape::Pointer | Shape::Array(_) | Shape::Gathered(_) | Shape::Lists(..) => Value::Null,
    };
    fields.iter().map(blank).collect()
}

/// What can be put into a field.
pub trait IntoValue {
    /// Which fields it suits: one of [`form`].
    const FORM: u8 = form::ANY;

    fn into_value(self) -> Value;
}

macro_rules! into_value {
    ($($form:ident: $($kind:ty),+ => $convert:expr;)*) => {$($(
        // Some raw values are signed, and some are `u32` already.
        #[allow(clippy::unnecessary_cast)]
        impl IntoValue for $kind {
            const FORM: u8 = form::$form;

            fn into_value(self) -> Value {
                let convert: fn($kind) -> Value = $convert;
                convert(self)
            }
        }
    )+)*};
}

into_value! {
    ANY: Value => |value| value;
    ANY: &Value => Value::clone;
    WHOLE: u64 => Value::Uint;
    WHOLE: u32, bool => |number| Value::Uint(number.into());
    WHOLE: i32 => |number| Value::Uint((number as u32).into());
    WHOLE: usize => |number| Value::Uint(number as u64);
    FLOAT: f32 => Value::F32;
    TEXT: &str => |text| Value::Text(text.into());
    BYTES: &[u8] => |bytes| Value::Bytes(bytes.to_vec());
    WHOLE: vk::AccessFlags,
    vk::AttachmentLoadOp, vk::AttachmentStoreOp, vk::BlendFactor, vk::BufferCreateFlags,
    vk::BufferUsageFlags, vk::ColorComponentFlags, vk::CommandBufferLevel, vk::CompareOp,
    vk::DescriptorBindingFlags,
    vk::DescriptorPoolCreateFlags, vk::DescriptorSetLayoutCreateFlags, vk::DescriptorType, vk::DynamicState, vk::Filter,
    vk::Format, vk::FrameBoundaryFlagsEXT, vk::FramebufferCreateFlags, vk::ImageAspectFlags, vk::ImageCreateFlags,
    vk::ImageLayout, vk::ImageTiling, vk::ImageType, vk::ImageUsageFlags, vk::ImageViewType, vk::MemoryPropertyFlags,
    vk::PipelineBindPoint, vk::PipelineCreateFlags, vk::PipelineStageFlags, vk::PrimitiveTopology,
    vk::QueryControlFlags, vk::QueryResultFlags, vk::QueryType, vk::RenderingFlags, vk::SampleCountFlags,
    vk::SemaphoreType, vk::ShaderCodeTypeEXT, vk::ShaderCreateFlagsEXT, vk::ShaderStageFlags, vk::SharingMode
        => |number| Value::Uint((number.as_raw() as u32).into());
}

impl<T: IntoValue> IntoValue for Vec<T> {
    const FORM: u8 = T::FORM | form::ARRAY;

    fn into_value(self) -> Value {
        Value::Array(self.into_iter().map(T::into_value).collect())
    }
}

impl<T: IntoValue, const N: usize> IntoValue for [T; N] {
    const FORM: u8 = T::FORM | form::ARRAY;

    fn into_value(self) -> Value {
        Vec::from(self).into_value()
    }
}
