//! The options of `retake replay`, and what the offline commands say about a known frame.

use crate::case;
use scene_harness::{FRAME, Picture, Sandbox, Suite, assert_same};
use scene_kit::{SIZE, picture};

pub fn add(suite: &mut Suite) {
    suite.add("until-draw-on-the-window", until_draw_on_the_window);
    suite.add("until-draw-on-other-targets", until_draw_on_other_targets);
    suite.add("replay-in-a-window", replay_in_a_window);
    suite.add("dump-names-calls-and-groups", dump_names_calls_and_groups);
    suite.add("earlier-query-is-named", earlier_query_is_named);
}

/// One cell of the bottom row.
fn cell(picture: &Picture, column: u32) -> Picture {
    picture::cell(picture, column, 2)
}

fn until_draw_on_the_window(sandbox: &mut Sandbox) {
    let scene = case("triangle", "");
    scene.capture(sandbox);
    let truth = scene.true_picture(sandbox, FRAME.into());
    let first = sandbox.replay("frame.rtk --until-draw 0", "0.png");
    assert_same(&cell(&first, 0), &cell(&truth, 0), "the first draw");
    assert_same(&cell(&first, 1), &cell(&truth, 3), "the place of the second draw, which should be empty,");
    assert_same(&sandbox.replay("frame.rtk --until-draw 1", "1.png"), &truth, "the last draw");
    sandbox.retake("replay frame.rtk --until-draw 2 --screenshot 2.png").exits(2);
}

fn until_draw_on_other_targets(sandbox: &mut Sandbox) {
    let scene = case("multisampling", "");
    scene.capture(sandbox);
    let resolved = cell(&scene.true_picture(sandbox, FRAME.into()), 0);
    assert_same(&sandbox.replay("frame.rtk --until-draw 1", "1.png"), &resolved, "the multisampled target");
}

fn replay_in_a_window(sandbox: &mut Sandbox) {
    let scene = case("triangle", "");
    scene.capture(sandbox);
    let truth = scene.true_picture(sandbox, FRAME.into());
    sandbox.retake("replay frame.rtk --window").exits(1).says("display");
    sandbox.open_display();
    let mut replay = sandbox.start_retake("replay frame.rtk --window", &[]);
    replay.until("the window shows the frame", |_| sandbox.screen(SIZE) == truth);
    sandbox.run(&["xdotool", "search", "--name", "Retake", "windowfocus", "--sync"]).ok();
    sandbox.run(&["xdotool", "key", "Escape"]).ok();
    replay.finish().ok();
}

fn dump_names_calls_and_groups(sandbox: &mut Sandbox) {
    case("debug-groups", "").capture(sandbox);
    let dump = sandbox.retake("dump frame.rtk").ok().stdout;
    for words in ["glDrawArrays", "GL_TRIANGLES", "GL_COLOR_BUFFER_BIT", "outer", "inner"] {
        assert!(dump.contains(words), "no {words} in:\n{dump}");
    }
    assert!(!dump.contains('\u{1b}'), "a label's escape character reached the terminal");
    assert!(sandbox.retake("dump frame.rtk --json").json().to_string().contains("glPushDebugGroup"));
}

fn earlier_query_is_named(sandbox: &mut Sandbox) {
    case("earlier-query", "").capture(sandbox);
    sandbox.retake("replay frame.rtk").ok().says("it was running when the frame began");
}
