//! Whatever is written is read back, and whatever is damaged is refused. The cases are seeded.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use retake_format::codec::{Decoder, encode_call};
use retake_format::limits::{MAX_CHUNK_BYTES, MAX_DEPTH};
use retake_format::*;
use tempfile::NamedTempFile;

/// Entry N is called by its number, and has N fields.
struct Numbered;

impl Catalog for Numbered {
    fn command(&self, id: u32) -> Option<Signature> {
        let fields = (0..id).map(|field| Field { name: format!("field{field}"), meaning: Meaning::Plain }).collect();
        Some(Signature { name: id.to_string(), fields, result: Meaning::Plain })
    }

    fn structure(&self, id: u32) -> Option<Signature> {
        self.command(id)
    }

    fn enumerant(&self, _: &str, _: u64) -> Option<&str> {
        None
    }

    fn data_kind(&self, command: u32) -> DataKind {
        [DataKind::Images, DataKind::Buffers][command as usize % 2]
    }
}

fn value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        Just(Value::Opaque),
        any::<i64>().prop_map(Value::Int),
        any::<u64>().prop_map(Value::Uint),
        any::<u64>().prop_map(Value::Handle),
        any::<u64>().prop_map(Value::Offset),
        any::<f32>().prop_map(Value::F32),
        any::<f64>().prop_map(Value::F64),
        vec(any::<u8>(), 0..20).prop_map(Value::Text),
        // On both sides of the size at which bytes become a blob, and often repeated.
        (0..3_u8, prop_oneof![0..4_usize, 255..260_usize]).prop_map(|(byte, length)| Value::Bytes(vec![byte; length])),
    ];
    leaf.prop_recursive(3, 12, 4, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::Array),
            vec(inner, 0..4).prop_map(|fields| Value::Struct(fields.len() as u32, fields)),
        ]
    })
}

fn calls() -> impl Strategy<Value = Vec<Call>> {
    let call = (vec(value(), 0..4), any::<u32>(), value());
    vec(call.prop_map(|(args, thread, result)| Call { command: args.len() as u32, thread, args, result }), 0..8)
}

fn picture() -> Picture {
    Picture { width: 3, height: 2, rgb: (0..18).collect() }
}

fn write(setup: &[Call], frame: &[Call]) -> NamedTempFile {
    let mut writer = Writer::create(&std::env::temp_dir(), &Numbered).unwrap();
    for (section, calls) in [(Section::Frames, frame), (Section::Setup, setup)] {
        calls.iter().for_each(|call| writer.call(section, call.clone()).unwrap());
    }
    writer.end_frame(7, Some(&picture())).unwrap();
    let description = Description {
        api: Api::Vulkan,
        driver: Driver::default(),
        program: "game".into(),
        retake_version: "0".into(),
        captured_at: 0,
        boundary: "present".into(),
        notes: Vec::new(),
        incomplete: None,
    };
    writer.finish(description).unwrap()
}

/// A section's calls as they were before they were written.
fn read(capture: &Capture, section: Section) -> Result<Vec<Call>, Error> {
    fn restore(capture: &Capture, value: &Value) -> Result<Value, Error> {
        let children = || value.children().iter().map(|child| restore(capture, child)).collect::<Result<_, _>>();
        Ok(match value {
            Value::Blob(id) => Value::Bytes(capture.blob(*id)?.to_vec()),
            Value::Array(_) => Value::Array(children()?),
            Value::Struct(id, _) => {
                Value::Struct(capture.schema().structures[*id as usize].name.parse().unwrap(), children()?)
            }
            other => other.clone(),
        })
    }
    let calls = capture.calls(section)?.iter().map(|call| {
        Ok(Call {
            command: capture.command_name(call).parse().unwrap(),
            thread: call.thread,
            args: call.args.iter().map(|value| restore(capture, value)).collect::<Result<_, _>>()?,
            result: restore(capture, &call.result)?,
        })
    });
    calls.collect()
}

fn open_with(file: &NamedTempFile, bytes: &[u8]) -> Result<Capture, Error> {
    std::fs::write(file, bytes).unwrap();
    Capture::open(file.path())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_file_gives_back_what_was_written(setup in calls(), frame in calls()) {
        let file = write(&setup, &frame);
        let capture = Capture::open(file.path())?;
        prop_assert_eq!(capture.frames()[0].calls_end, frame.len());
        prop_assert_eq!(read(&capture, Section::Setup)?, setup);
        prop_assert_eq!(read(&capture, Section::Frames)?, frame);
        prop_assert_eq!(capture.picture(&capture.frames()[0])?, Some(picture()));
    }

    #[test]
    fn a_file_that_is_cut_or_lengthened_is_refused(frame in calls(), cut: Index, extra in vec(any::<u8>(), 1..60)) {
        let file = write(&[], &frame);
        let whole = std::fs::read(&file)?;
        prop_assert!(open_with(&file, &whole[..cut.index(whole.len())]).is_err());
        prop_assert!(open_with(&file, &[whole, extra].concat()).is_err());
    }

    #[test]
    fn the_decoder_takes_any_bytes_and_what_it_gives_encodes_again(bytes in vec(0..14_u8, 0..40)) {
        if let Ok(call) = Decoder::new(&bytes).call() {
            let mut again = Vec::new();
            encode_call(&call, &mut again);
            prop_assert_eq!(&again[..], &bytes[..again.len()]);
        }
    }
}

#[test]
fn every_flipped_bit_is_noticed_by_whoever_reads_everything() {
    let calls = [Call::new(2, vec![Value::Int(-1), Value::Bytes((0..=255).chain(0..9).collect())])];
    let file = write(&calls, &calls);
    let whole = std::fs::read(&file).unwrap();
    for bit in 0..whole.len() * 8 {
        let mut damaged = whole.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        let Ok(capture) = open_with(&file, &damaged) else { continue };
        let sections = [Section::Setup, Section::Frames].map(|section| read(&capture, section));
        assert!(sections.iter().any(Result::is_err) || capture.picture(&capture.frames()[0]).is_err(), "bit {bit}");
        assert!(capture.verify_checksums().is_err(), "bit {bit}");
    }
}

#[test]
fn a_newer_version_is_named() {
    let file = write(&[], &[]);
    let mut bytes = std::fs::read(&file).unwrap();
    bytes[8..12].copy_from_slice(&(VERSION + 1).to_le_bytes());
    assert!(matches!(open_with(&file, &bytes), Err(Error::TooNew { found, .. }) if found == VERSION + 1));
}

#[test]
fn a_blob_may_span_chunks_and_is_stored_once() {
    let bytes: Vec<u8> = (0..MAX_CHUNK_BYTES + 5).map(|position| (position % 251) as u8).collect();
    let calls = vec![Call::new(1, vec![Value::Bytes(bytes)]); 2];
    let file = write(&calls, &[]);
    let capture = Capture::open(file.path()).unwrap();
    assert!(read(&capture, Section::Setup).unwrap() == calls);
    assert!(capture.sizes().iter().map(|size| size.raw_bytes).sum::<u64>() < MAX_CHUNK_BYTES as u64 + 100);
}

#[test]
fn a_large_stream_is_lent_window_by_window_and_kept_when_asked_for_again() {
    // These lengths put blobs across the ends of chunks and of windows.
    let blob = |number: u8| [vec![number; 23 << 20], vec![!number; 5]].concat();
    let count = (limits::KEPT_STREAM_BYTES / (23 << 20) + 1) as u8;
    let calls: Vec<_> = (0..count).map(|number| Call::new(1, vec![Value::Bytes(blob(number))])).collect();
    let file = write(&calls, &[]);
    let capture = Capture::open(file.path()).unwrap();
    let lend =
        |number: u8| capture.lend_bytes(&capture.calls(Section::Setup).unwrap()[number as usize].args[0]).unwrap();
    for number in 0..count {
        assert!(matches!(lend(number), loan @ Loan::Passing(..) if *loan == blob(number)), "{number}");
    }
    assert!(matches!(lend(3), Loan::Kept(bytes) if bytes == blob(3)));
}

#[test]
fn a_smooth_image_is_stored_small_and_comes_back_exactly() {
    let texel = |at: u32| (((at % 256).pow(2) + (at / 256).pow(2) * 3) * 37).to_le_bytes();
    let calls =
        [Call::new(2, vec![Value::Bytes((0..256 * 256).flat_map(texel).collect()), Value::Bytes(vec![1; 999])])];
    let file = write(&calls, &[]);
    let capture = Capture::open(file.path()).unwrap();
    assert!(read(&capture, Section::Setup).unwrap() == calls);
    assert!(capture.file_bytes() < 256 * 256, "{} bytes", capture.file_bytes());
}

#[test]
fn nesting_is_read_up_to_its_limit_and_no_further() {
    let decodes = |depth| {
        let mut bytes = Vec::new();
        encode_call(
            &Call::new(1, vec![(0..depth).fold(Value::Null, |inner, _| Value::Array(vec![inner]))]),
            &mut bytes,
        );
        Decoder::new(&bytes).call()
    };
    assert!(decodes(MAX_DEPTH).is_ok());
    assert!(matches!(decodes(MAX_DEPTH + 1), Err(Error::TooLarge(_))));
}
