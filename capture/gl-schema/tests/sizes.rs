use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retake_gl_schema::abi::MAX_PARAMS;
use retake_gl_schema::constants::*;
use retake_gl_schema::lower::{Verbatim, check_kinds, check_sizes, lower};
use retake_gl_schema::pixels::PixelStore;
use retake_gl_schema::size::{PointerState, list_names};
use retake_gl_schema::{Args, COMMANDS, Call, Kind, PointerBase, Role, Value, call, raise};

#[derive(Default)]
struct State {
    buffer: bool,
    unpack: PixelStore,
}

impl PointerState for State {
    fn has_buffer(&self, _: PointerBase) -> bool {
        self.buffer
    }

    fn unpack(&self) -> PixelStore {
        self.unpack
    }
}

fn check(call: &Call, state: &State) -> Result<(), String> {
    check_kinds(Args::of(call).command, &call.args).and_then(|()| check_sizes(Args::of(call), &Verbatim, state))
}

fn stores() -> impl Strategy<Value = PixelStore> {
    (0..4_u32, prop::array::uniform5(0..12_usize)).prop_map(
        |(shift, [row_length, image_height, skip_pixels, skip_rows, skip_images])| PixelStore {
            alignment: 1 << shift,
            row_length,
            image_height,
            skip_pixels,
            skip_rows,
            skip_images,
            block: [0; 4],
        },
    )
}

/// Walks the pixels as section 8.4.4.1 of the specification does.
fn last_byte_touched(store: &PixelStore, bits: usize, [width, height, depth]: [usize; 3]) -> usize {
    let row_pixels = if store.row_length == 0 { width } else { store.row_length };
    let row_bytes = (0..).map(|units| units * store.alignment).find(|bytes| bytes * 8 >= row_pixels * bits).unwrap();
    let image_rows = if store.image_height == 0 { height } else { store.image_height };
    let mut end = 0;
    for (z, y, x) in (0..depth).flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| (z, y, x)))) {
        let row = (z + store.skip_images) * image_rows + y + store.skip_rows;
        end = end.max((row * row_bytes * 8 + (x + store.skip_pixels + 1) * bits).div_ceil(8));
    }
    end
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_image_ends_at_its_last_pixel(store in stores(), bits in prop::sample::select(&[1, 8, 24, 32, 48, 128][..]), size in prop::array::uniform3(0..7_usize)) {
        prop_assert_eq!(store.bytes(bits, size[0], size[1], Some(size[2])), Some(last_byte_touched(&store, bits, size)));
    }

    #[test]
    fn an_image_one_byte_short_is_refused(unpack in stores(), size in prop::array::uniform3(1..7_usize)) {
        let needed = last_byte_touched(&unpack, 24, size);
        let upload = |bytes| call!(glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, size[0], size[1], size[2], GL_RGB, GL_UNSIGNED_BYTE, vec![0_u8; bytes]));
        let state = State { buffer: false, unpack };
        prop_assert_eq!(check(&upload(needed), &state), Ok(()));
        prop_assert!(check(&upload(needed - 1), &state).is_err());
    }

    #[test]
    fn no_size_overflows(numbers in prop::array::uniform23(prop_oneof![Just(i32::MAX as u64), Just(u64::MAX), 0..5_u64]), unpack in stores()) {
        for (command, words) in COMMANDS.iter().step_by(3).map(|command| (command, plausible(command, numbers))) {
            let values = raise::scalars(command, &words);
            for param in command.params {
                if let Kind::Data(element, size, _) = param.kind {
                    let bytes = size.bytes(element, Args { command, values: &values }, &State { buffer: false, unpack });
                    prop_assert!(bytes.is_none_or(|bytes| bytes % element.size() == 0), "{}", command.name);
                }
            }
        }
    }
}

/// The numbers, with enumerants that the size rules know.
fn plausible(command: &retake_gl_schema::Command, mut words: [u64; MAX_PARAMS]) -> [u64; MAX_PARAMS] {
    for (word, param) in words.iter_mut().zip(command.params) {
        *word = match (param.name, param.kind) {
            ("format", Kind::Enum(_)) => GL_RGBA.into(),
            ("type", Kind::Enum(_)) => GL_UNSIGNED_SHORT.into(),
            ("target", Kind::Enum(_)) if command.name.starts_with("glMap") => GL_MAP2_VERTEX_3.into(),
            _ => *word,
        };
    }
    words
}

#[test]
fn every_replayed_command_survives_capture_and_the_checks_of_replay() {
    let text = *b"name\0\0\0\0";
    let (data, pointers) = ([2_u32; 1024], [text.as_ptr() as u64; 2]);
    let replayed =
        COMMANDS.iter().filter(|command| !matches!(command.role, Role::Query | Role::Hint | Role::Unsupported(_)));
    for command in replayed {
        let mut words = plausible(command, [2; MAX_PARAMS]);
        for (word, param) in words.iter_mut().zip(command.params).filter(|(_, param)| param.kind.is_pointer()) {
            *word = match param.kind {
                Kind::Text(_) => text.as_ptr() as u64,
                Kind::Texts(..) | Kind::IndexLists => pointers.as_ptr() as u64,
                _ => data.as_ptr() as u64,
            };
        }
        let call = Call::new(command.id, unsafe { raise::values(command, &words, &State::default()) });
        assert_eq!(check(&call, &State::default()), Ok(()), "{}", command.name);

        let lowered = lower(Args::of(&call), &mut Verbatim);
        let again = unsafe { raise::values(command, &lowered.words, &State::default()) };
        for ((param, first), second) in command.params.iter().zip(&call.args).zip(&again) {
            let is_passed_on = !matches!(param.kind, Kind::Texts(..) | Kind::NewObjects(..)) && *first != Value::Opaque;
            assert!(!is_passed_on || first == second, "{} of {}", param.name, command.name);
        }
    }
}

#[test]
fn an_offset_needs_a_buffer_and_a_number_is_no_pointer() {
    let mut draw = call!(glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, 4096));
    assert_eq!(check(&draw, &State { buffer: true, ..State::default() }), Ok(()));
    assert_eq!(check(&draw, &State::default()), Err("`indices` is an offset with no buffer bound".into()));
    draw.args[3] = Value::Uint(4096);
    assert_eq!(check(&draw, &State::default()), Err("`indices` is the wrong kind of value".into()));
}

#[test]
fn list_names_follow_their_type() {
    assert_eq!(list_names(GL_BYTE, &[1, 255]), [1, u32::MAX]);
    assert_eq!(list_names(GL_UNSIGNED_SHORT, &[1, 2]), [0x0201]);
    assert_eq!(list_names(GL_3_BYTES, &[1, 2, 3]), [0x01_0203]);
    assert_eq!(list_names(GL_FLOAT, &7.5_f32.to_le_bytes()), [7]);
}

/// A record has four words, or five if the draw is indexed.
#[test]
fn indirect_draws_end_with_their_last_record() {
    let least_bytes =
        |draw: fn(Vec<u8>) -> Call| (1..100).find(|n| check(&draw(vec![0; *n]), &State::default()).is_ok());
    assert_eq!(least_bytes(|records| call!(glDrawArraysIndirect(GL_TRIANGLES, records))), Some(16));
    assert_eq!(least_bytes(|records| call!(glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, records))), Some(20));
    assert_eq!(least_bytes(|records| call!(glMultiDrawArraysIndirect(GL_TRIANGLES, records, 3, 32))), Some(80));
    let packed = |records| call!(glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, records, 3, 0));
    assert_eq!(least_bytes(packed), Some(60));
}

#[test]
fn no_output_is_read() {
    let (text, data) = (*b"name\0\0\0\0", [2_u32; 1024]);
    let texts = [text.as_ptr() as u64; 2];
    // The lengths of a shader's strings are opaque too, and are an input.
    let is_output = |it: &retake_gl_schema::Param| {
        matches!(it.kind, Kind::Output(_)) || (it.kind == Kind::Opaque && it.name != "length")
    };
    let mut outputs = 0;
    for command in COMMANDS.iter() {
        let mut words = plausible(command, [2; MAX_PARAMS]);
        for (word, param) in words
            .iter_mut()
            .zip(command.params)
            .filter(|it| it.1.kind.is_pointer() || it.1.kind == Kind::Opaque || is_output(it.1))
        {
            outputs += usize::from(is_output(param));
            *word = match param.kind {
                // Reading there would crash.
                _ if is_output(param) => 8,
                Kind::Text(_) => text.as_ptr() as u64,
                Kind::Texts(..) | Kind::IndexLists => texts.as_ptr() as u64,
                _ => data.as_ptr() as u64,
            };
        }
        unsafe { raise::values(command, &words, &State::default()) };
    }
    assert!(outputs > 500, "{outputs}");
}
