//! Turns a query and a setter into a setting. The setter's own parameters say which types to ask for.

use crate::Gl;
use retake_format::Scalar;
use retake_gl_schema::size::PointerState;
use retake_gl_schema::{Args, Call, Command, IntoValue, Kind, Value, call, id, make};

/// The calls that set one piece of state. They choose any selector that they need, and may leave it changed.
#[derive(Clone, Debug)]
pub struct Setting {
    pub calls: Vec<Call>,
    /// For selectors, and state whose default depends on the window.
    pub always: bool,
}

/// The getters of one family, for integers, floats and doubles.
#[derive(Clone, Copy)]
pub struct Getters(pub u32, pub u32, pub u32);

impl Getters {
    pub const PLAIN: Self = Self(id::glGetIntegerv, id::glGetFloatv, id::glGetDoublev);
    pub const INDEXED: Self = Self(id::glGetIntegeri_v, id::glGetFloati_v, id::glGetDoublei_v);

    pub const fn without_doubles(integers: u32, floats: u32) -> Self {
        Self(integers, floats, floats)
    }
}

pub struct Reader<'a> {
    pub gl: &'a Gl,
    pub settings: Vec<Setting>,
    /// Put before each setting.
    pub selector: Option<Call>,
}

impl<'a> Reader<'a> {
    pub fn new(gl: &'a Gl) -> Self {
        Self { gl, settings: Vec::new(), selector: None }
    }

    pub fn add(&mut self, calls: impl IntoIterator<Item = Call>) {
        let mut calls: Vec<Call> = calls.into_iter().collect();
        if !calls.is_empty() {
            calls.splice(..0, self.selector.clone());
            self.settings.push(Setting { calls, always: false });
        }
    }

    pub fn always(&mut self, calls: impl IntoIterator<Item = Call>) {
        self.settings.push(Setting { calls: calls.into_iter().collect(), always: true });
    }

    /// Makes a selector call, and puts it before each setting that `work` adds.
    pub fn selecting(&mut self, selector: Call, work: impl FnOnce(&mut Self)) {
        if self.gl.succeeds(&selector) {
            self.selector = Some(selector);
            work(self);
            self.selector = None;
        }
    }

    /// `setter(leading…, answers…)`, from `getter(subject…, pname)` for each of `pnames`. One pname may fill all of
    /// the setter's remaining parameters, or its array.
    pub fn call(
        &self,
        getters: Getters,
        subject: &[u32],
        pnames: &[u32],
        setter: u32,
        leading: &[u32],
    ) -> Option<Call> {
        self.gl.function(setter)?;
        let command = Command::get(setter);
        let mut values: Vec<Value> = leading.iter().map(|arg| arg.into_value()).collect();
        for (position, param) in command.params[leading.len()..].iter().enumerate() {
            let (pname, element) = if let [only] = pnames { (*only, position) } else { (pnames[position], 0) };
            // Indexed getters take the index last; the others take their subject first.
            let indexed = getters.0 == Getters::INDEXED.0;
            let query = if indexed { [&[pname], subject].concat() } else { [subject, &[pname]].concat() };
            values.push(match param.kind {
                Kind::Number(Scalar::F32) => self.gl.get::<f32>(getters.1, &query)?[element].into_value(),
                Kind::Number(Scalar::F64) => self.gl.get::<f64>(getters.2, &query)?[element].into_value(),
                Kind::Data(scalar, size, _) => {
                    let bytes = size.bytes(scalar, Args { command, values: &values }, self.gl as &dyn PointerState)?;
                    let getter = match scalar {
                        Scalar::F32 => getters.1,
                        Scalar::F64 => getters.2,
                        _ => getters.0,
                    };
                    Value::Bytes(bytemuck::cast_slice(&self.gl.get::<u64>(getter, &query)?)[..bytes].to_vec())
                }
                _ => self.gl.get::<i32>(getters.0, &query)?[element].into_value(),
            });
        }
        Some(make(setter, values))
    }

    /// Rows of a setter and the pnames of its arguments.
    pub fn plain(&mut self, rows: &[(u32, &[u32])]) {
        for (setter, pnames) in rows {
            self.add(self.call(Getters::PLAIN, &[], pnames, *setter, &[]));
        }
    }

    /// For each pname, `setter(subject…, pname, answer)`.
    pub fn parameters(&mut self, getters: Getters, subject: &[u32], setter: u32, pnames: &[u32]) {
        for pname in pnames {
            self.add(self.call(getters, subject, &[*pname], setter, &[subject, &[*pname]].concat()));
        }
    }

    pub fn capabilities(&mut self, capabilities: impl IntoIterator<Item = u32>) {
        for capability in capabilities {
            let enabled = self.gl.is(&call!(glIsEnabled(capability)));
            self.add(
                enabled.map(|enabled| if enabled { call!(glEnable(capability)) } else { call!(glDisable(capability)) }),
            );
        }
    }
}
