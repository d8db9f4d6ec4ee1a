//! GLSL's types, operators and built-in functions.

use crate::ShaderCost;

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

/// The cost of a call whose widest argument is `wide`, and the width of its result.
pub fn built_in(name: &str, wide: f64) -> (ShaderCost, f64) {
    let slow = ShaderCost::TRANSCENDENTAL;
    let (arithmetic, width) = match name {
        "textureSize" | "imageSize" | "textureQueryLevels" | "layout" => (0.0, 2.0),
        _ if ["texture", "texelFetch", "shadow", "image", "subpassLoad"].iter().any(|f| name.starts_with(f)) => {
            return (ShaderCost { fetches: 1.0, ..ShaderCost::default() }, 4.0);
        }
        "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh" | "pow" | "exp" | "exp2"
        | "log" | "log2" | "sqrt" | "inversesqrt" => (slow * wide, wide),
        "dot" => (2.0 * wide, 1.0),
        "length" | "distance" => (2.0 * wide + slow, 1.0),
        "normalize" | "refract" => (3.0 * wide + slow, wide),
        "ftransform" => (32.0, 4.0),
        "mix" | "cross" | "mod" => (3.0 * wide, wide),
        "clamp" | "fma" => (2.0 * wide, wide),
        "smoothstep" | "reflect" | "inverse" => (6.0 * wide, wide),
        _ => (wide, wide),
    };
    (ShaderCost { arithmetic, ..ShaderCost::default() }, width)
}
