//! GLSL's types, operators and built-in functions.

use crate::listing::Access;

pub fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

/// The components of a built-in type.
pub fn width_of(kind: &str) -> Option<f64> {
    match kind.trim_start_matches(['i', 'u', 'b', 'd']).as_bytes() {
        _ if matches!(kind, "void" | "float" | "double" | "int" | "uint" | "bool") => Some(1.0),
        [b'v', b'e', b'c', size @ b'2'..=b'4'] => Some(f64::from(size - b'0')),
        [b'm', b'a', b't', size @ b'2'..=b'4'] | [b'm', b'a', b't', size @ b'2'..=b'4', b'x', _] => {
            Some(f64::from(size - b'0').powi(2))
        }
        _ => None,
    }
}

/// 0 for what is no binary operator.
pub fn precedence(operator: &str) -> u8 {
    match operator {
        "=" | "+=" | "-=" | "*=" | "/=" | "^=" | "|=" => 1,
        "?" | ":" => 2,
        "||" => 3,
        "&&" => 4,
        "|" | "^" | "&" => 5,
        "==" | "!=" | "<" | ">" | "<=" | ">=" => 6,
        "<<" | ">>" => 7,
        "+" | "-" => 8,
        "*" | "/" | "%" => 9,
        _ => 0,
    }
}

pub fn fold(operator: &str, left: f64, right: f64) -> Option<f64> {
    Some(match operator {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        "<" => f64::from(left < right),
        ">" => f64::from(left > right),
        "<=" => f64::from(left <= right),
        ">=" => f64::from(left >= right),
        "==" => f64::from(left == right),
        "!=" => f64::from(left != right),
        "&&" => f64::from(left != 0.0 && right != 0.0),
        "||" => f64::from(left != 0.0 || right != 0.0),
        _ => return None,
    })
}

/// How the function with this name fetches from a texture, if it does.
pub fn fetch_access(name: &str) -> Option<Access> {
    let samples = name.starts_with("texture") || name.starts_with("shadow");
    match name {
        _ if name.starts_with("texelFetch") => Some(Access::Texel),
        _ if !samples || ["Size", "Query", "Samples"].iter().any(|word| name.contains(word)) => None,
        _ if name.contains("Lod") || name.contains("Gather") => Some(Access::Level),
        _ => Some(Access::Sample),
    }
}
