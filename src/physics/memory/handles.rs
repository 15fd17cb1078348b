//! Generational handles: an index is reused, and the generation tells a stale handle from a live one.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Handle {
    pub index: u32,
    generation: u32,
}

impl Handle {
    /// Puts a value at this handle's index, in a table that has one entry for each slot.
    pub fn store<T>(self, table: &mut Vec<T>, value: T) {
        match table.get_mut(self.index as usize) {
            Some(entry) => *entry = value,
            None => table.push(value),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Handles {
    /// Odd while the slot is in use.
    generations: Vec<u32>,
    free: Vec<u32>,
}

impl Handles {
    pub fn take(&mut self) -> Handle {
        let index = self.free.pop().unwrap_or_else(|| {
            self.generations.push(0);
            self.generations.len() as u32 - 1
        });
        self.advance(index);
        self.handle(index)
    }

    pub fn release(&mut self, index: u32) {
        self.advance(index);
        self.free.push(index);
    }

    fn advance(&mut self, index: u32) {
        self.generations[index as usize] = self.generations[index as usize].wrapping_add(1);
    }

    pub fn handle(&self, index: u32) -> Handle {
        Handle { index, generation: self.generations[index as usize] }
    }

    pub fn index(&self, handle: Handle) -> Option<u32> {
        (self.generations.get(handle.index as usize) == Some(&handle.generation)).then_some(handle.index)
    }

    pub fn is_in_use(&self, index: u32) -> bool {
        self.generations[index as usize] % 2 == 1
    }

    pub fn len(&self) -> usize {
        self.generations.len() - self.free.len()
    }

    pub fn in_use(&self) -> impl Iterator<Item = u32> + '_ {
        (0..).zip(&self.generations).filter(|(_, generation)| *generation % 2 == 1).map(|(index, _)| index)
    }
}
