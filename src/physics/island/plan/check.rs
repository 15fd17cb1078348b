//! Asserts the rules that let threads solve a plan without locks.

use super::{Plan, Sources};
use crate::physics::island::colouring::OVERFLOW;

impl Plan {
    pub(super) fn check(&mut self, Sources { bodies, contacts, joints, .. }: &Sources) {
        // Each manifold, joint and slot is marked with the last batch or group that has it, counted from 1.
        let mut marks = std::mem::take(&mut self.work.0.marks);
        marks.clear();
        marks.resize(contacts.manifolds.len() + joints.edges.len() + self.slot_bodies.len(), 0);
        let (manifold_marks, rest) = marks.split_at_mut(contacts.manifolds.len());
        let (joint_marks, slot_marks) = rest.split_at_mut(joints.edges.len());
        for index in 0..self.batches.len() {
            let batch = self.batch(index);
            for (entries, marks) in [(batch.contacts, &mut *manifold_marks), (batch.joints, &mut *joint_marks)] {
                for entry in entries {
                    let before = std::mem::replace(&mut marks[entry.id as usize], index + 1);
                    assert_eq!(before, 0, "{entry:?} is listed twice");
                }
            }
            for &body in batch.slot_bodies.iter().filter(|&&body| bodies.is_dynamic(body)) {
                let is_here = |&joint: &u32| joint_marks[joint as usize] == index + 1;
                assert!(joints.of_body(body).iter().all(is_here), "body {body} has a joint in another batch");
            }
            let slot_marks = &mut slot_marks[self.batch_slots(index)];
            for (mark, group) in (1..).zip(batch.groups) {
                let entries = &if group.layout.is_some() { batch.joints } else { batch.contacts }[group.range.clone()];
                for slot in entries.iter().flat_map(|entry| entry.slots).filter(|&slot| slot != 0) {
                    let before = std::mem::replace(&mut slot_marks[slot as usize], mark);
                    assert!(before != mark || group.colour == OVERFLOW, "slot {slot} is twice in {group:?}");
                }
            }
        }
        self.work.0.marks = marks;
    }
}
