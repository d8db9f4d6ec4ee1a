//! What a module is called, and what it takes from and gives to the rest of its pipeline.

use crate::editor::Editor;
use crate::{Module, Resource, ResourceKind, id, literal};
use retake_replay::listing::Stage;
use retake_replay::names;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel as Model, Op, SourceLanguage, StorageClass, Word,
};
use std::collections::{BTreeSet, HashSet};

const MODELS: [(Model, Stage); 8] = [
    (Model::Vertex, Stage::Vertex),
    (Model::TessellationControl, Stage::TessellationControl),
    (Model::TessellationEvaluation, Stage::TessellationEvaluation),
    (Model::Geometry, Stage::Geometry),
    (Model::Fragment, Stage::Fragment),
    (Model::GLCompute, Stage::Compute),
    (Model::TaskEXT, Stage::Task),
    (Model::MeshEXT, Stage::Mesh),
];
/// More than any shader's arrays have.
const MAX_DIMENSIONS: usize = 16;

/// A descriptor that the code uses.
#[derive(Clone, Debug, PartialEq)]
pub struct UsedResource {
    pub resource: Resource,
    pub name: Option<String>,
    pub may_write: bool,
}

/// An input or an output with a location.
#[derive(Clone, Debug, PartialEq)]
pub struct Varying {
    pub location: u32,
    pub name: Option<String>,
    pub is_used: bool,
    /// As GLSL spells it, with no arrays. Empty for a block.
    pub kind: String,
}

fn text(operand: &Operand) -> Option<&str> {
    if let Operand::LiteralString(text) = operand { Some(text) } else { None }
}

impl Module {
    /// What its debug information calls it, or else its entry point if that has a name of its own.
    pub fn name(&self, entry: &str) -> Option<String> {
        let debug = &self.module.debug_string_source;
        let file = debug.iter().filter(|it| it.class.opcode == Op::Source).find_map(|it| self.get(id(it, 2)?));
        let file = file.or_else(|| debug.iter().find(|it| it.class.opcode == Op::String));
        let file = file.and_then(|file| text(file.operands.first()?)).filter(|it| !it.contains('\n') && *it != "stdin");
        let in_source = || names::in_source(&self.embedded_source()?);
        file.and_then(names::of_file).or_else(in_source).or_else(|| (entry != "main").then(|| entry.to_owned()))
    }

    /// The GLSL that it was compiled from, unless that needs other files.
    pub fn embedded_source(&self) -> Option<String> {
        let debug = &self.module.debug_string_source;
        let is_glsl = |it: &&Instruction| {
            [SourceLanguage::GLSL, SourceLanguage::ESSL]
                .iter()
                .any(|own| it.operands.first() == Some(&Operand::SourceLanguage(*own)))
        };
        let mut parts = debug.iter().skip_while(|it| !is_glsl(it));
        let first = text(parts.next()?.operands.get(3)?)?;
        let rest =
            parts.take_while(|it| it.class.opcode == Op::SourceContinued).filter_map(|it| text(it.operands.first()?));
        let all: String = [first].into_iter().chain(rest).collect();
        // Glslang puts its options before the text.
        let lines = all.lines().skip_while(|line| line.starts_with("// OpModuleProcessed") || *line == "#line 1");
        let source: String = lines.flat_map(|line| [line, "\n"]).collect();
        (source.contains("#version") && !source.contains("#include")).then_some(source)
    }

    /// The name of the first entry point for a stage.
    pub fn entry_for(&self, stage: Stage) -> Option<&str> {
        let model = Operand::ExecutionModel(MODELS.iter().find(|row| row.1 == stage)?.0);
        text(self.module.entry_points.iter().find(|it| it.operands.first() == Some(&model))?.operands.get(2)?)
    }

    pub fn with_entry_renamed(&self, from: &str, to: &str) -> Option<Vec<u32>> {
        let mut editor = Editor::new(self)?;
        let names = editor.module.entry_points.iter_mut().filter_map(|entry| entry.operands.get_mut(2));
        names.filter(|name| text(name) == Some(from)).for_each(|name| *name = Operand::LiteralString(to.into()));
        editor.finish()
    }

    pub fn used_resources(&self) -> Vec<UsedResource> {
        let used = |variable: Word| {
            let (resource, kind) = (self.resource(self.get(variable)?)?, self.without_arrays(self.pointee(variable)?)?);
            let members = self.parts(kind).len() as u32;
            let is_read_only = self.decoration(variable, Decoration::NonWritable).is_some()
                || (members > 0
                    && (0..members).all(|at| self.member_decoration(kind, at, Decoration::NonWritable).is_some()));
            let is_storage = matches!(resource.kind, ResourceKind::StorageBuffer | ResourceKind::StorageImage);
            let is_attachment = self.decoration(variable, Decoration::InputAttachmentIndex).is_some();
            let name = self.name_of(variable).or_else(|| self.name_of(kind)).map(str::to_owned);
            Some(UsedResource { resource, name, may_write: is_storage && !is_read_only && !is_attachment })
        };
        self.used_variables().into_iter().filter_map(used).collect()
    }

    pub fn inputs(&self) -> Vec<Varying> {
        self.varyings(StorageClass::Input)
    }

    pub fn outputs(&self) -> Vec<Varying> {
        self.varyings(StorageClass::Output)
    }

    fn varyings(&self, class: StorageClass) -> Vec<Varying> {
        let used = self.used_variables();
        let varying = |variable: Word| {
            let kind = self.without_arrays(self.pointee(variable)?)?;
            let location = self.decoration(variable, Decoration::Location);
            let location = location.or_else(|| self.member_decoration(kind, 0, Decoration::Location))?;
            Some(Varying {
                location: literal(location.first()?)?,
                name: self.name_of(variable).map(str::to_owned),
                is_used: used.contains(&variable),
                kind: self.shape(kind).map(|shape| shape.name()).unwrap_or_default(),
            })
        };
        self.variables_in(class).filter_map(varying).collect()
    }

    pub fn may_discard(&self) -> bool {
        let discards = [Op::Kill, Op::TerminateInvocation, Op::DemoteToHelperInvocation];
        self.module.all_inst_iter().any(|it| {
            discards.contains(&it.class.opcode) || it.operands.contains(&Operand::BuiltIn(BuiltIn::SampleMask))
        })
    }

    /// The corners of each primitive that a geometry or tessellation shader gives, if its modes say so.
    pub fn output_corners(&self) -> Option<usize> {
        use ExecutionMode::{
            Isolines, OutputLineStrip, OutputPoints, OutputTriangleStrip, PointMode, Quads, Triangles,
        };
        let corners = [
            (OutputPoints, 1),
            (OutputLineStrip, 2),
            (OutputTriangleStrip, 3),
            (PointMode, 1),
            (Isolines, 2),
            (Quads, 3),
            (Triangles, 3),
        ];
        corners.into_iter().find(|(mode, _)| self.has_mode(*mode)).map(|(_, corners)| corners)
    }

    /// The code with its position also written to transform feedback's first buffer. `None` if it has no position, or
    /// has feedback of its own.
    pub fn with_position_feedback(&self, entry: &str) -> Option<Vec<u32>> {
        let (mut editor, function) =
            (Editor::new(self)?, self.entry_point(entry).filter(|_| !self.has_mode(ExecutionMode::Xfb))?);
        let listed = self.module.entry_points.iter().find(|it| id(it, 1) == Some(function))?;
        let is_position = |operands: Option<&[Operand]>| operands == Some(&[Operand::BuiltIn(BuiltIn::Position)]);
        let holder = |variable: Word| {
            let block = self.pointee(variable).filter(|_| listed.operands.contains(&Operand::IdRef(variable)))?;
            let member = (0..self.parts(block).len() as u32)
                .find(|at| is_position(self.member_decoration(block, *at, Decoration::BuiltIn)));
            (member.is_some() || is_position(self.decoration(variable, Decoration::BuiltIn)))
                .then_some((variable, block, member))
        };
        let (variable, block, member) = self.variables_in(StorageClass::Output).find_map(holder)?;
        let (number, of) = (Operand::LiteralBit32, Operand::Decoration);
        editor.annotate(Op::Decorate, variable, &[of(Decoration::XfbBuffer), number(0)]);
        editor.annotate(Op::Decorate, variable, &[of(Decoration::XfbStride), number(16)]);
        match member {
            Some(member) => {
                editor.annotate(Op::MemberDecorate, block, &[number(member), of(Decoration::Offset), number(0)])
            }
            None => editor.annotate(Op::Decorate, variable, &[of(Decoration::Offset), number(0)]),
        }
        let plain = |op: Op, operands: Vec<Operand>| Instruction::new(op, None, None, operands);
        editor
            .module
            .capabilities
            .push(plain(Op::Capability, vec![Operand::Capability(Capability::TransformFeedback)]));
        let mode = vec![Operand::IdRef(function), Operand::ExecutionMode(ExecutionMode::Xfb)];
        editor.module.execution_modes.push(plain(Op::ExecutionMode, mode));
        editor.finish()
    }

    fn has_mode(&self, mode: ExecutionMode) -> bool {
        self.module.execution_modes.iter().any(|it| it.operands.get(1) == Some(&Operand::ExecutionMode(mode)))
    }

    fn variables(&self) -> impl Iterator<Item = &Instruction> {
        self.module.types_global_values.iter().filter(|it| it.class.opcode == Op::Variable)
    }

    fn variables_in(&self, class: StorageClass) -> impl Iterator<Item = Word> {
        self.variables()
            .filter(move |it| it.operands.first() == Some(&Operand::StorageClass(class)))
            .filter_map(|it| it.result_id)
    }

    pub(crate) fn used_variables(&self) -> BTreeSet<Word> {
        let code = self.module.functions.iter().flat_map(|function| function.all_inst_iter());
        let named: HashSet<Word> = code.flat_map(|it| &it.operands).filter_map(Operand::id_ref_any).collect();
        self.variables().filter_map(|it| it.result_id).filter(|it| named.contains(it)).collect()
    }

    pub(crate) fn place(&self, variable: Word) -> Option<[u32; 2]> {
        let number = |decoration| literal(self.decoration(variable, decoration)?.first()?);
        Some([number(Decoration::DescriptorSet)?, number(Decoration::Binding)?])
    }

    pub(crate) fn pointee(&self, variable: Word) -> Option<Word> {
        id(self.get(self.get(variable)?.result_type?)?, 1)
    }

    pub(crate) fn without_arrays(&self, kind: Word) -> Option<Word> {
        let element = |kind: &Word| {
            id(self.get(*kind).filter(|it| matches!(it.class.opcode, Op::TypeArray | Op::TypeRuntimeArray))?, 0)
        };
        std::iter::successors(Some(kind), element).take(MAX_DIMENSIONS).last()
    }

    pub(crate) fn name_of(&self, target: Word) -> Option<&str> {
        self.named(Op::Name, &[Operand::IdRef(target)])
    }

    pub(crate) fn member_name(&self, kind: Word, member: u32) -> Option<&str> {
        self.named(Op::MemberName, &[Operand::IdRef(kind), Operand::LiteralBit32(member)])
    }

    fn named(&self, op: Op, start: &[Operand]) -> Option<&str> {
        let mut names = self.module.debug_names.iter().filter(|it| it.class.opcode == op);
        names.find_map(|it| text(it.operands.strip_prefix(start)?.first()?)).filter(|name| !name.is_empty())
    }

    pub(crate) fn member_decoration(&self, kind: Word, member: u32, decoration: Decoration) -> Option<&[Operand]> {
        let start = [Operand::IdRef(kind), Operand::LiteralBit32(member), Operand::Decoration(decoration)];
        self.module.annotations.iter().find_map(|annotation| annotation.operands.strip_prefix(&start))
    }
}
