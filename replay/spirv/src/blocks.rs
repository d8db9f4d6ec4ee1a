//! The members of a module's uniform, storage and push constant blocks.

use crate::{Module, id, literal};
use retake_replay::inspect::variables::{MAX_MEMBERS, Member, Number, Shape};
use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

/// Deeper than any shader nests its types.
const MAX_DEPTH: usize = 32;

pub struct Block {
    pub name: String,
    /// Its set and binding. `None` for push constants.
    pub place: Option<[u32; 2]>,
    kind: Word,
}

/// What a member passes on to the matrices inside it.
#[derive(Clone, Copy, Default)]
struct MatrixLayout {
    stride: usize,
    is_row_major: bool,
}

struct Walk<'a> {
    module: &'a Module,
    bytes: usize,
    members: Vec<Member>,
    /// Types that hold nothing add no members, so the steps are counted too.
    steps: usize,
}

impl Module {
    /// Those that the code uses.
    pub fn blocks(&self) -> Vec<Block> {
        let block = |variable: Word| {
            let class = self.get(variable)?.operands.first()?;
            let is_pushed = *class == Operand::StorageClass(StorageClass::PushConstant);
            let place = self.place(variable);
            let kind = self.without_arrays(self.pointee(variable)?)?;
            (self.get(kind)?.class.opcode == Op::TypeStruct && (is_pushed || place.is_some())).then_some(())?;
            let unnamed = || place.map_or(String::new(), |[set, binding]| crate::binding_name(set, binding));
            let name = self.name_of(kind).or_else(|| self.name_of(variable)).map_or_else(unnamed, str::to_owned);
            Some(Block { name: if is_pushed { "push constants".into() } else { name }, place, kind })
        };
        self.used_variables().into_iter().filter_map(block).collect()
    }

    /// Those that begin within so many bytes, and at most one more than [`MAX_MEMBERS`].
    pub fn members(&self, block: &Block, bytes: usize) -> Vec<Member> {
        let mut walk = Walk { module: self, bytes, members: Vec::new(), steps: 0 };
        walk.add(block.kind, "", 0, MatrixLayout::default(), 0);
        walk.members
    }

    pub(crate) fn shape(&self, kind: Word) -> Option<Shape> {
        let declared = self.get(kind)?;
        let operand = |position: usize| Some(literal(declared.operands.get(position)?)? as usize);
        let number = match declared.class.opcode {
            Op::TypeVector | Op::TypeMatrix => {
                let inner = id(declared, 0)?;
                let (scalar, count) = (self.components(inner)?, operand(1).filter(|count| *count <= 16)?);
                let is_plain = matches!(scalar.0.class.opcode, Op::TypeFloat | Op::TypeInt | Op::TypeBool);
                let number = self.shape(scalar.0.result_id.filter(|_| is_plain)?)?.number;
                let [rows, columns] = if declared.class.opcode == Op::TypeVector {
                    [count, 1]
                } else {
                    [scalar.1.min(16) as usize, count]
                };
                return Some(Shape { number, rows, columns });
            }
            Op::TypeFloat => Number::Float(operand(0)? / 8),
            Op::TypeInt if operand(1)? == 1 => Number::Signed(operand(0)? / 8),
            Op::TypeInt => Number::Unsigned(operand(0)? / 8),
            Op::TypeBool => Number::Bool,
            Op::TypePointer => Number::Unsigned(8),
            _ => return None,
        };
        (1..=8).contains(&number.bytes()).then_some(Shape { number, rows: 1, columns: 1 })
    }
}

impl Walk<'_> {
    fn is_full(&self) -> bool {
        self.members.len() > MAX_MEMBERS || self.steps > MAX_DEPTH * MAX_MEMBERS
    }

    fn add(&mut self, kind: Word, name: &str, offset: usize, matrix: MatrixLayout, depth: usize) -> Option<()> {
        let module = self.module;
        self.steps += 1;
        let declared = module.get(kind).filter(|_| depth < MAX_DEPTH && offset < self.bytes && !self.is_full())?;
        match declared.class.opcode {
            Op::TypeStruct => {
                for (index, member) in (0..).zip(declared.operands.iter().filter_map(Operand::id_ref_any)) {
                    let decoration = |wanted| module.member_decoration(kind, index, wanted);
                    let number = |wanted| Some(literal(decoration(wanted)?.first()?)? as usize);
                    let own = module.member_name(kind, index).map_or_else(|| format!("_m{index}"), str::to_owned);
                    let own = if name.is_empty() { own } else { format!("{name}.{own}") };
                    let stride = number(Decoration::MatrixStride).unwrap_or(0);
                    let matrix = MatrixLayout { stride, is_row_major: decoration(Decoration::RowMajor).is_some() };
                    self.add(member, &own, offset + number(Decoration::Offset)?, matrix, depth + 1);
                }
            }
            Op::TypeArray | Op::TypeRuntimeArray => {
                let stride = literal(module.decoration(kind, Decoration::ArrayStride)?.first()?)?.max(1) as usize;
                let length = id(declared, 1).and_then(|length| literal(module.get(length)?.operands.first()?));
                let length = (self.bytes - offset).div_ceil(stride).min(length.map_or(usize::MAX, |it| it as usize));
                for index in 0..length.min(MAX_MEMBERS + 1) {
                    self.add(id(declared, 0)?, &format!("{name}[{index}]"), offset + index * stride, matrix, depth + 1);
                }
            }
            _ => {
                let MatrixLayout { stride: matrix_stride, is_row_major } = matrix;
                self.members.push(Member {
                    name: name.into(),
                    shape: module.shape(kind)?,
                    offset,
                    matrix_stride,
                    is_row_major,
                });
            }
        }
        Some(())
    }
}
