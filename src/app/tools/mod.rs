//! What the pointer does in a pane. A tool reads a `ToolContext` and returns `ToolAction`s.

mod context;
mod drag;
mod feedback;
mod gizmo;
mod grab;
mod joint;
mod pointer;
mod preset;
mod ruler;
mod shoot;
mod spawn;
mod template;
mod throw;

pub use context::{Tool, ToolAction, ToolContext, ToolOptions, Tools};
use drag::{EditDrag, click_to_edit};
pub use feedback::{edit_lines, hand_lines};
pub use gizmo::{Gizmo, GizmoMode, GizmoOptions};
pub use grab::{Grab, Hold};
pub use joint::{JointAxis, JointOptions};
pub use pointer::Pointer;
pub use preset::{Preset, PresetBuilder};
pub use shoot::{Blast, Blaster, Shooter};
pub use spawn::{Category, Spawner, Structure, landing_spot};
pub use template::{BodyTemplate, Primitive};
use throw::{HeldGroup, Trajectory};
