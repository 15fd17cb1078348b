//! What the pointer does in a pane. A tool reads a `ToolContext` and returns `ToolAction`s.

mod context;
mod drag;
mod feedback;
mod fingers;
mod gizmo;
mod grab;
mod joint;
mod joint_handles;
mod kit;
mod pointer;
mod preset;
mod ruler;
mod shoot;
mod siting;
mod spawn;
mod template;
mod throw;

pub use context::{Tool, ToolAction, ToolContext, ToolOptions, Tools};
use drag::{EditDrag, click_for_menu, click_to_edit};
pub use feedback::{edit_lines, hand_lines};
use fingers::{Fingers, Pinch};
pub use gizmo::{Gizmo, GizmoMode, GizmoOptions};
pub use grab::{Grab, Hold};
pub use joint::{JointAxis, JointOptions};
use joint_handles::{JointHandle, JointHandles};
pub use kit::{Kit, Piece};
pub use pointer::Pointer;
pub use preset::{Preset, PresetBuilder};
pub use shoot::{Blast, Blaster, Shooter};
pub use spawn::{Category, Spawner, Structure, landing_spot};
pub use template::{BodyTemplate, Primitive};
use throw::{HeldGroup, Trajectory};
