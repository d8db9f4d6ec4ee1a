//! Calls that Retake makes up, written like C: `call!(glBindTexture(target, name))`.

use crate::{Call, Command, Kind, Value};
use retake_format::Scalar;

/// A [`Call`] of an OpenGL command. The wrong number of arguments does not compile.
#[macro_export]
macro_rules! call {
    ($command:ident($($arg:expr),* $(,)?)) => {{
        const {
            let given = <[&str]>::len(&[$(stringify!($arg)),*]);
            assert!($crate::COMMANDS[$crate::id::$command as usize].params.len() == given);
        }
        $crate::make($crate::id::$command, vec![$($crate::IntoValue::into_value($arg)),*])
    }};
}

/// A call whose numbers are converted to the types of the command's parameters.
pub fn make(command: u32, mut args: Vec<Value>) -> Call {
    let params = Command::get(command).params;
    assert_eq!(args.len(), params.len(), "arguments of {}", Command::get(command).name);
    for (value, param) in args.iter_mut().zip(params) {
        let (whole, real) = match *value {
            Value::Int(number) => (number, number as f64),
            Value::Uint(number) => (number as i64, number as f64),
            Value::F32(number) => (number as i64, number.into()),
            Value::F64(number) => (number as i64, number),
            _ => continue,
        };
        *value = match param.kind {
            // Through `f64`, a signalling NaN would change its bits.
            Kind::Number(Scalar::F32) if matches!(value, Value::F32(_)) => continue,
            Kind::Number(Scalar::F32) => Value::F32(real as f32),
            Kind::Number(Scalar::F64) => Value::F64(real),
            kind if kind.is_pointer() => Value::Offset(whole as u64),
            kind => crate::raise::scalar(kind, whole as u64),
        };
    }
    Call::new(command, args)
}

pub trait IntoValue {
    fn into_value(self) -> Value;
}

macro_rules! into_value {
    ($($($type:ty),* => |$this:ident| $value:expr;)*) => {$(into_value!(@each $this $value, $($type),*);)*};
    (@each $this:ident $value:expr, $($type:ty),*) => {$(
        impl IntoValue for $type {
            fn into_value(self) -> Value {
                let $this = self;
                $value
            }
        }
    )*};
}

into_value! {
    Value => |this| this;
    i32 => |this| Value::Int(this.into());
    i64 => |this| Value::Int(this);
    bool, u8, u32 => |this| Value::Uint(this.into());
    u64 => |this| Value::Uint(this);
    usize => |this| Value::Uint(this as u64);
    f32 => |this| Value::F32(this);
    f64 => |this| Value::F64(this);
    &str => |this| Value::Text(this.into());
    Vec<u8> => |this| Value::Bytes(this);
    Vec<Value> => |this| Value::Array(this);
    &[i32], &[u32], &[f32], &[f64] => |this| Value::Bytes(bytemuck::cast_slice(this).to_vec());
}
