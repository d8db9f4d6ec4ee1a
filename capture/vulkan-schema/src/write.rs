//! Values to C memory, so that a call can be made any number of times.

use crate::{COMMANDS, Class, Fault, Field, Function, Kind, STRUCTURES, Shape, check_call, list_lengths};
use retake_format::{BlobId, Call, Value};

/// Gives a stored call's handles and blobs their meaning.
pub trait Resolver {
    /// The driver's handle for an object of the capture.
    fn handle(&self, class: Class, id: u64) -> Option<u64>;
    fn blob(&self, id: BlobId) -> Option<&[u8]>;

    /// Where the replay has what lay at this device address in the program.
    fn address(&self, captured: u64) -> u64 {
        captured
    }
}

/// A call's arguments, and everything that they point to.
pub struct Prepared {
    pub command: u32,
    slots: Box<[u64]>,
    /// Their heap storage does not move, so pointers into it stay good.
    blocks: Box<[Vec<u64>]>,
}

impl Prepared {
    /// Checks the call and writes it out. Its first argument, the device or command buffer, is given at each call.
    pub fn new(call: &Call, resolver: &dyn Resolver) -> Result<Self, Fault> {
        check_call(call, &|id| resolver.blob(id).map(|bytes| bytes.len() as u64))?;
        let command = &COMMANDS[call.command as usize];
        let mut writer = Writer { resolver, blocks: Vec::new() };
        let mut bytes = vec![0; command.slots * 8];
        let written = writer.fields(command.fields, &call.args, 1, &mut bytes);
        written.map_err(|fault| fault.inside(command.name))?;
        Ok(Self { command: call.command, slots: words(&bytes).into(), blocks: writer.blocks.into() })
    }

    /// Makes the call, and returns its result.
    ///
    /// # Safety
    /// `function` must be this command's entry point for `receiver`, and the objects named must still be alive.
    pub unsafe fn call(&self, function: Function, receiver: u64) -> u64 {
        // SAFETY: the caller's promise.
        unsafe { self.call_into(function, receiver, &mut 0) }
    }

    /// As [`Self::call`], with a place for the handle that a command makes.
    ///
    /// # Safety
    /// As for [`Self::call`].
    pub unsafe fn call_into(&self, function: Function, receiver: u64, output: &mut u64) -> u64 {
        // SAFETY: the caller's promise.
        unsafe { self.call_filling(function, receiver, std::slice::from_mut(output)) }
    }

    /// As [`Self::call`], with a place for the bytes that a command gives.
    ///
    /// # Safety
    /// As for [`Self::call`], and `output` must be as large as the call says.
    pub unsafe fn call_filling(&self, function: Function, receiver: u64, output: &mut [u64]) -> u64 {
        const MAX_SLOTS: usize = 12;
        let command = &COMMANDS[self.command as usize];
        let mut slots = [0; MAX_SLOTS];
        slots[..self.slots.len()].copy_from_slice(&self.slots);
        slots[0] = receiver;
        if command.fields.last().is_some_and(|field| field.output) {
            slots[command.slots - 1] = output.as_mut_ptr() as u64;
        }
        // SAFETY: every pointer leads into `self.blocks`, to as many elements as the check counted.
        unsafe { (command.call)(function, &slots) }
    }

    /// The C form of an argument. A pointer is good for as long as `self` lives.
    pub fn slot(&self, position: usize) -> u64 {
        self.slots[position]
    }

    /// The bytes that the arguments point to.
    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| block.len() * 8).sum()
    }
}

fn words(bytes: &[u8]) -> Vec<u64> {
    let word = |chunk: &[u8]| {
        let mut word = [0; 8];
        word[..chunk.len()].copy_from_slice(chunk);
        u64::from_le_bytes(word)
    };
    bytes.chunks(8).map(word).collect()
}

struct Writer<'a> {
    resolver: &'a dyn Resolver,
    blocks: Vec<Vec<u64>>,
}

impl Writer<'_> {
    fn keep(&mut self, bytes: &[u8]) -> u64 {
        let block = words(bytes);
        let address = block.as_ptr() as u64;
        self.blocks.push(block);
        address
    }

    fn fields(&mut self, fields: &[Field], values: &[Value], first: usize, out: &mut [u8]) -> Result<(), Fault> {
        let all = fields.iter().zip(values).skip(first);
        for (field, value) in all.filter(|(field, value)| !field.output && **value != Value::Null) {
            self.field(field, value, values, &mut out[field.offset..]).map_err(|fault| fault.inside(field.name))?;
        }
        Ok(())
    }

    fn field(&mut self, field: &Field, value: &Value, siblings: &[Value], out: &mut [u8]) -> Result<(), Fault> {
        let items = if let Value::Array(items) = value { &items[..] } else { std::slice::from_ref(value) };
        let address = match (field.shape, field.kind, value) {
            (Shape::One | Shape::Inline(_), ..) => return self.elements(field, items, out),
            (_, Kind::Data, Value::Bytes(bytes)) => self.keep(bytes),
            (_, Kind::Data, Value::Blob(id)) => {
                self.keep(self.resolver.blob(*id).ok_or_else(|| Fault::new("names no blob"))?)
            }
            _ => {
                let mut bytes = vec![0; items.len() * field.kind.size()];
                self.elements(field, items, &mut bytes)?;
                self.keep(&bytes)
            }
        };
        let address = match field.shape {
            Shape::Lists(infos, count) => {
                let sizes = list_lengths(&siblings[infos], count).map(|length| (length * field.kind.size()) as u64);
                let starts = sizes.scan(address, |next, size| Some(std::mem::replace(next, *next + size)));
                self.keep(&starts.flat_map(u64::to_le_bytes).collect::<Vec<_>>())
            }
            _ => address,
        };
        out[..8].copy_from_slice(&address.to_le_bytes());
        Ok(())
    }

    fn elements(&mut self, field: &Field, items: &[Value], out: &mut [u8]) -> Result<(), Fault> {
        items.iter().zip(out.chunks_mut(field.kind.size())).try_for_each(|(item, out)| self.element(field, item, out))
    }

    fn element(&mut self, field: &Field, value: &Value, out: &mut [u8]) -> Result<(), Fault> {
        let number = match (field.kind, value) {
            (Kind::Handle(_), Value::Handle(0)) if field.nullable => 0,
            (Kind::Handle(class), Value::Handle(id)) => {
                let handle = self.resolver.handle(class, *id);
                handle.ok_or_else(|| Fault::new(format!("names Vk{class:?} {id}, which does not exist")))?
            }
            (Kind::Address, &Value::Uint(captured @ 1..)) => self.resolver.address(captured),
            (Kind::Next, Value::Struct(id, values)) => {
                let mut bytes = vec![0; STRUCTURES[*id as usize].size];
                self.structure(*id, values, &mut bytes)?;
                self.keep(&bytes)
            }
            (_, Value::Struct(id, values)) => return self.structure(*id, values, out),
            (_, Value::Text(text)) => self.keep(&[text, &[0][..]].concat()),
            (_, Value::F32(number)) => number.to_bits().into(),
            (_, Value::Bytes(bytes)) => {
                out.copy_from_slice(bytes);
                return Ok(());
            }
            _ => value.as_u64().unwrap_or(0),
        };
        out.copy_from_slice(&number.to_le_bytes()[..out.len()]);
        Ok(())
    }

    fn structure(&mut self, id: u32, values: &[Value], out: &mut [u8]) -> Result<(), Fault> {
        let structure = &STRUCTURES[id as usize];
        if let Some(tag) = structure.tag {
            out[..4].copy_from_slice(&tag.to_le_bytes());
        }
        self.fields(structure.fields, values, 0, out)
    }
}
