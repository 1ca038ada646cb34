//! The pages that a level names.

use std::collections::{BTreeMap, BTreeSet};

use adit_assets::GameData;
use adit_level::{Level, Name, PortalFlags};

use crate::supply::{Page, Supply};
use crate::{Finding, Report};

pub(crate) fn of_level(level: &Level, data: &GameData) -> Report {
    let mut supply = Supply::new(data);
    let mut need = |page: Page, name: Option<&Name>, place: &dyn Fn(Finding) -> Finding| {
        let Some(name) = name.map(Name::text) else { return };
        if let Some(lack) = supply.lack(page, &name) {
            supply.add(place(Finding::warning("missing-file", lack)));
        } else if let Some((file, need)) = page.look(data, &name).filter(|_| data.has_game_table())
        {
            supply.file(&format!("{} {name:?}", page.word()), &file, need);
        }
    };
    let mut first_uses = BTreeMap::new();
    for (number, room) in level.rooms.iter() {
        for (index, face) in room.faces.iter().enumerate() {
            if face.portal.is_none_or(|it| room.portals[it].flags.contains(PortalFlags::RENDERED)) {
                first_uses.entry(face.texture).or_insert((number, index));
            }
        }
        let door = room.door.and_then(|door| level.door_names.get(door.kind as usize));
        need(Page::Door, door, &|finding| finding.in_room(number));
    }
    for (texture, (room, face)) in first_uses {
        need(Page::Texture, level.texture_name(texture), &|finding| finding.on_face(room, face));
    }
    if level.rooms.iter().any(|(_, room)| room.is_external()) {
        let sky = &level.terrain.sky;
        let above = sky
            .satellites
            .iter()
            .map(|it| it.texture)
            .chain(sky.textured.then_some(sky.dome_texture));
        for texture in
            level.terrain.tile_textures.iter().copied().chain(above).collect::<BTreeSet<_>>()
        {
            need(Page::Texture, level.texture_name(texture), &|finding| finding);
        }
    }
    for object in &level.objects {
        let place = |finding: Finding| Finding {
            room: object.location.room(),
            ..finding.at(object.position)
        };
        need(
            Page::Object,
            level.kind_name(object).filter(|_| object.object_type.is_generic()),
            &place,
        );
        need(Page::Sound, Some(&object.sound.name), &place);
    }
    for generator in &level.generators {
        let used = usize::try_from(generator.products_used).unwrap_or(0);
        for product in generator.products.iter().take(used) {
            need(Page::Object, Some(&product.kind), &|finding| finding.at(generator.position));
        }
    }
    let overrides = [&level.sound_overrides.force_field, &level.sound_overrides.breaking_glass];
    let generators = level.generators.iter().flat_map(|generator| &generator.sounds);
    for sound in level.sound_bands.iter().map(|band| &band.sound).chain(overrides).chain(generators)
    {
        need(Page::Sound, Some(sound), &|finding| finding);
    }
    supply.finish()
}
