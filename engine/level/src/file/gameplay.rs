//! The small chunks: `INFO`, `PATH`, `TSND`, `OSND`, `FFTM`, `LVLG`, `MTCN` and `LIFE`.

use adit_bytes::{Context, Result};

use super::codec::*;
use super::formats::*;
use crate::*;

layout!(Info, |it, v| {
    name;
    designer;
    copyright;
    notes;
    [v >= 83] gravity;
    [v >= 131] powerups_ignore_wind as WideBool;
    [v >= 122] always_test_ceiling as WideBool;
    [v >= 127] ceiling;
});

layout!(Path { name; .. as (read_nodes, write_nodes); });

fn read_nodes(path: &mut Path, input: &mut Input) -> Result<()> {
    let count = input.count(1, "nodes")?;
    path.flags = input.u8()?;
    path.nodes = input.repeat(count, "node", Field::read)?;
    Ok(())
}

fn write_nodes(path: &Path, output: &mut Output) -> Result<()> {
    output.count(path.nodes.len(), "nodes")?;
    output.u8(path.flags);
    output.all(&path.nodes)
}

layout!(PathNode, |it, v| { position; location; flags; [v >= 51] forward; [v >= 51] up; });

layout!(SoundBand, |it, v| {
    [v < 119] _ as 4;
    [v >= 119] sound;
    low;
    high;
    low_volume;
    high_volume;
});

layout!(SoundOverrides { force_field; breaking_glass; });
layout!(ForceField, |it, _v| { texture; [!it.texture.is_empty()] bounce; });
layout!([ForceField; 3] { .. as (read_force_fields, write_force_fields); });

fn force_field_slots(version: u32) -> usize {
    if version >= 132 { 3 } else { 2 }
}

fn read_force_fields(fields: &mut [ForceField; 3], input: &mut Input) -> Result<()> {
    for field in &mut fields[..force_field_slots(input.version)] {
        *field = input.get()?;
    }
    Ok(())
}

fn write_force_fields(fields: &[ForceField; 3], output: &mut Output) -> Result<()> {
    output.all(&fields[..force_field_slots(output.version)])
}

/// Reads a part that has a version of its own, which stands in for the file's meanwhile.
fn read_versioned<T>(
    input: &mut Input,
    version: i32,
    read: impl FnOnce(&mut Input) -> Result<T>,
) -> Result<T> {
    let file_version = std::mem::replace(&mut input.version, version.max(0).cast_unsigned());
    let value = read(input);
    input.version = file_version;
    value
}

impl Field for Goals {
    fn read(input: &mut Input) -> Result<Self> {
        let version = input.i16()?;
        let list = read_versioned(input, version.into(), |input| list::<i16>("goal").read(input))?;
        Ok(Self { list, flags: if version >= 2 { input.get()? } else { GoalListFlags::empty() } })
    }

    fn write(&self, output: &mut Output) -> Result<()> {
        const VERSION: i16 = 4;
        output.i16(VERSION);
        list::<i16>("goal").write(&self.list, output)?;
        output.put(&self.flags)
    }
}

layout!(Goal, |it, v| {
    flags;
    priority;
    [v >= 4] list;
    name as Counted::Long;
    item_name as Counted::Long;
    description as Counted::Long;
    [v >= 3] completion_message as Counted::Long;
    items as list::<i16>("item");
});

layout!(GoalItem { kind; target; done; });

/// A generator, with the version and the slot counts that precede it.
pub(super) struct GeneratorRecord;

impl Format<Generator> for GeneratorRecord {
    fn read(&self, input: &mut Input) -> Result<Generator> {
        let version = input.i32()?;
        let mut generator = Generator::default();
        let spawn_points = input.count_as::<i16>("spawn point")?;
        let products = input.count_as::<i16>("product")?;
        let sounds = input.count_as::<i16>("sound")?;
        let slots = [spawn_points, products, sounds];
        read_versioned(input, version, |input| read_generator(&mut generator, slots, input))?;
        Ok(generator)
    }

    fn write(&self, generator: &Generator, output: &mut Output) -> Result<()> {
        const VERSION: i32 = 3;
        output.i32(VERSION);
        output.number_as::<i16>(generator.spawn_points.len(), "spawn points")?;
        output.number_as::<i16>(generator.products.len(), "products")?;
        output.number_as::<i16>(generator.sounds.len(), "sounds")?;
        write_generator(generator, output)
    }
}

/// Runs the generator's layout in one direction, with its lists already at their lengths.
macro_rules! generator_layout {
    ($way:ident, $io:ident, $generator:expr) => {
        layout!(@$way $io, $generator, it, v,
            name as Counted::Ended;
            products_used;
            control;
            anchor_kind;
            effect;
            [v >= 2] effect_texture;
            spawn_points_used;
            anchor;
            position;
            location;
            spawn_points as Slots(it.spawn_points.len(), Plain);
            total;
            products as Slots(it.products.len(), Plain);
            most_alive;
            [it.most_alive > 0] children as list::<i16>("child");
            lead_in;
            lead_out;
            sounds as Slots(it.sounds.len(), Counted::EndedOrAbsent);
            speed;
            phase;
            phase_time;
            status;
            progress;
            .. as (read_made, write_made);
            [v >= 3] sound_handle;
        );
    };
}

fn read_generator(generator: &mut Generator, slots: [usize; 3], input: &mut Input) -> Result<()> {
    let [spawn_points, products, sounds] = slots;
    generator.spawn_points.resize(spawn_points, SpawnPoint::default());
    generator.products.resize(products, Product::default());
    generator.sounds.resize(sounds, Name::default());
    generator_layout!(read, input, generator);
    Ok(())
}

fn write_generator(generator: &Generator, output: &mut Output) -> Result<()> {
    generator_layout!(write, output, generator);
    Ok(())
}

fn read_made(generator: &mut Generator, input: &mut Input) -> Result<()> {
    generator.products.iter_mut().try_for_each(|product| input.i32().map(|n| product.made = n))
}

fn write_made(generator: &Generator, output: &mut Output) -> Result<()> {
    generator.products.iter().try_for_each(|product| output.put(&product.made))
}

/// Items whose count was given earlier.
struct Slots<F>(usize, F);

impl<T, F: Format<T>> Format<Vec<T>> for Slots<F> {
    fn read(&self, input: &mut Input) -> Result<Vec<T>> {
        input.repeat(self.0, "slot", |input| self.1.read(input))
    }

    fn write(&self, items: &Vec<T>, output: &mut Output) -> Result<()> {
        items.iter().try_for_each(|item| self.1.write(item, output))
    }
}

layout!(SpawnPoint { source; position; normal; });
layout!(Product { kind as Counted::Ended; seconds; priority; most; });

layout!(GeneratorProgress {
    made;
    last_product;
    last_finish_time;
    next_product;
    next_duration;
    next_check_time;
    last_check;
    last_handle;
});

layout!(Species {
    kind as Counted::Ended;
    total;
    flags;
    min_group;
    max_group;
    next_group;
    next_time;
});

impl Field for Wildlife {
    fn read(input: &mut Input) -> Result<Self> {
        if input.i32()? < 1 {
            return Ok(Self::default());
        }
        let mut wildlife = Self { species: Each.read(input).within(|| "species")? };
        for species in &mut wildlife.species {
            species.alive = list::<u8>("creature").read(input)?;
        }
        Ok(wildlife)
    }

    fn write(&self, output: &mut Output) -> Result<()> {
        const VERSION: i32 = 1;
        output.i32(VERSION);
        output.all(&self.species)?;
        self.species.iter().try_for_each(|it| list::<u8>("creature").write(&it.alive, output))
    }
}
