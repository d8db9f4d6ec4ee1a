//! Replaces a catalog's ids by the file's own, and gathers the schema that explains them.

use crate::{Call, Catalog, Error, Meaning, Schema, Signature, Value};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

#[derive(Default)]
struct Table {
    signatures: Vec<Rc<Signature>>,
    positions: HashMap<u32, u32>,
}

impl Table {
    /// Gives `id` its number in the file, for something that has `values` fields.
    fn adopt(
        &mut self,
        id: &mut u32,
        values: usize,
        look_up: impl FnOnce(u32) -> Option<Signature>,
    ) -> Result<Rc<Signature>, Error> {
        if !self.positions.contains_key(id) {
            let signature = look_up(*id).ok_or_else(|| Error::damaged(format!("the catalog has no entry {id}")))?;
            self.positions.insert(*id, self.signatures.len() as u32);
            self.signatures.push(Rc::new(signature));
        }
        *id = self.positions[id];
        let signature = &self.signatures[*id as usize];
        signature.check_count(values)?;
        Ok(Rc::clone(signature))
    }

    fn into_signatures(self) -> Vec<Signature> {
        self.signatures.into_iter().map(Rc::unwrap_or_clone).collect()
    }
}

pub struct Renumbering<'a> {
    catalog: &'a dyn Catalog,
    commands: Table,
    structures: Table,
    enumerants: BTreeMap<String, BTreeMap<u64, String>>,
}

impl<'a> Renumbering<'a> {
    pub fn new(catalog: &'a dyn Catalog) -> Self {
        Self { catalog, commands: Table::default(), structures: Table::default(), enumerants: BTreeMap::new() }
    }

    pub fn apply(&mut self, call: &mut Call) -> Result<(), Error> {
        let signature = self.commands.adopt(&mut call.command, call.args.len(), |id| self.catalog.command(id))?;
        self.visit_fields(&mut call.args, &signature)?;
        self.visit(&mut call.result, &signature.result)
    }

    fn visit_fields(&mut self, values: &mut [Value], signature: &Signature) -> Result<(), Error> {
        values.iter_mut().zip(&signature.fields).try_for_each(|(value, field)| self.visit(value, &field.meaning))
    }

    fn visit(&mut self, value: &mut Value, meaning: &Meaning) -> Result<(), Error> {
        match value {
            Value::Array(values) => return values.iter_mut().try_for_each(|value| self.visit(value, meaning)),
            Value::Struct(id, values) => {
                let signature = self.structures.adopt(id, values.len(), |id| self.catalog.structure(id))?;
                return self.visit_fields(values, &signature);
            }
            _ => {}
        }
        match (meaning, value.as_u64()) {
            (Meaning::Enum(group), Some(number)) => self.name(group, number),
            (Meaning::Flags(group), Some(bits)) => {
                (0..64).map(|bit| 1 << bit).filter(|bit| bits & bit != 0).for_each(|bit| self.name(group, bit));
            }
            _ => {}
        }
        Ok(())
    }

    fn name(&mut self, group: &str, number: u64) {
        if !self.enumerants.get(group).is_some_and(|names| names.contains_key(&number))
            && let Some(name) = self.catalog.enumerant(group, number)
        {
            self.enumerants.entry(group.to_owned()).or_default().insert(number, name.to_owned());
        }
    }

    pub fn into_schema(self) -> Schema {
        Schema {
            commands: self.commands.into_signatures(),
            structures: self.structures.into_signatures(),
            enumerants: self.enumerants,
        }
    }
}
