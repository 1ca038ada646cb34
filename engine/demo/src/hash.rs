//! The numbers by which a shot names its weapon.

use std::collections::HashSet;

use adit_bytes::text;

/// The game's own table has 200 weapons. More would only make collisions slow to resolve.
const MOST_WEAPONS: usize = 2000;

/// The hash of each entry of a weapon name table; 0 for an unused one.
pub fn weapon_hashes(names: &[String]) -> Vec<u32> {
    let mut taken = HashSet::from([0]);
    let unique = |name: &String| {
        if name.is_empty() {
            return 0;
        }
        let mut value = hash(&text::encode(name));
        while !taken.insert(value) {
            value = value.wrapping_add(1);
        }
        value
    };
    names.iter().take(MOST_WEAPONS).map(unique).collect()
}

fn hash(name: &[u8]) -> u32 {
    const PADDING: &[u8; 4] = b"ghij";
    const FIRST_KEY: u8 = 154;
    let padded = [name, PADDING.get(name.len()..).unwrap_or_default()].concat();
    let keys = [FIRST_KEY, padded[0], padded[1], padded[2]];
    u32::from_be_bytes(std::array::from_fn(|index| {
        padded.iter().enumerate().fold(0_u8, |sum, (place, byte)| {
            let cube = padded[index % (place + 1)].wrapping_pow(3);
            sum.wrapping_add(byte.wrapping_pow(2) ^ cube ^ keys[index].wrapping_add(place as u8))
        })
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_hash_as_in_the_game_and_twins_differ() {
        let names = ["Vauss", "", "Mass Driver", "EMD", "Vauss"].map(String::from);
        assert_eq!(weapon_hashes(&names), [0x8084_B0AA, 0, 0x68DB_E1E9, 0xC216_564F, 0x8084_B0AB]);
    }
}
