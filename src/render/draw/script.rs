//! The modules of `assets/drawing/` as one script, since a file that needs no server can import nothing.

use std::sync::LazyLock;

/// Each after those that it imports. They share one scope, so no two may declare the same name.
const MODULES: [&str; 11] = [
    include_str!("../../../assets/drawing/dom.js"),
    include_str!("../../../assets/drawing/state.js"),
    include_str!("../../../assets/drawing/marks.js"),
    include_str!("../../../assets/drawing/camera.js"),
    include_str!("../../../assets/drawing/gestures.js"),
    include_str!("../../../assets/drawing/picking.js"),
    include_str!("../../../assets/drawing/matching.js"),
    include_str!("../../../assets/drawing/light.js"),
    include_str!("../../../assets/drawing/controls.js"),
    include_str!("../../../assets/drawing/panel.js"),
    include_str!("../../../assets/drawing/main.js"),
];

pub(crate) static SCRIPT: LazyLock<String> = LazyLock::new(|| {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
});
