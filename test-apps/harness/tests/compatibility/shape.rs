//! The keys and types of a JSON document, for documents whose values are measured.

use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

type Types = BTreeMap<String, BTreeSet<&'static str>>;

/// A line for each path, such as `.checks[].device: null | string`.
///
/// The paths in `varying` are listed without their types or contents, which depend on the machine or the run.
pub fn describe(document: &Value, varying: &[&str]) -> String {
    let mut types = Types::new();
    collect(document, String::new(), varying, &mut types);
    let line = |(path, types): (String, BTreeSet<_>)| format!("{path}: {}\n", Vec::from_iter(types).join(" | "));
    types.into_iter().filter(|(path, _)| !path.is_empty()).map(line).collect()
}

fn collect(value: &Value, path: String, varying: &[&str], types: &mut Types) {
    let name = match value {
        _ if varying.contains(&path.as_str()) => "varies",
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| collect(item, format!("{path}[]"), varying, types));
            "array"
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| collect(field, format!("{path}.{key}"), varying, types));
            "object"
        }
    };
    types.entry(path).or_default().insert(name);
}
