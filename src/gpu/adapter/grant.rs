//! Which cards a scheduler gave this job. It says so in the variables of the vendors' compute libraries, which
//! the graphics interfaces ignore.

use wgpu::Backend;

const NVIDIA: u32 = 0x10de;
pub(super) const AMD: u32 = 0x1002;
const INTEL: u32 = 0x8086;

/// Gives the cards that a variable's value names, out of those that it numbers.
type Reader = for<'a> fn(&str, &[&'a Card]) -> Vec<&'a Card>;

/// Each variable numbers the cards that the vendor's earlier ones left, as HIP does on top of ROCr.
const VARIABLES: [(u32, &str, Reader); 4] = [
    (NVIDIA, "CUDA_VISIBLE_DEVICES", visible_devices),
    (AMD, "ROCR_VISIBLE_DEVICES", visible_devices),
    (AMD, "HIP_VISIBLE_DEVICES", visible_devices),
    (INTEL, "ZE_AFFINITY_MASK", affinity_mask),
];

/// The hardware behind an adapter.
pub(super) struct Card {
    pub vendor: u32,
    pub model: u32,
    pub interface: Backend,
    pub discrete: bool,
    /// The PCI address, or nothing.
    pub bus: String,
    /// The lower-case hexadecimal digits of the vendor's `GPU-` name.
    pub uuid: Option<String>,
}

impl Card {
    /// Whether they are known to be one card, as under two Vulkan drivers. On DirectX 12, wgpu gives all cards
    /// of a model the same address.
    pub fn is(&self, other: &Self) -> bool {
        let has_address = |card: &Self| card.interface == Backend::Vulkan && !card.bus.is_empty();
        std::ptr::eq(self, other) || (has_address(self) && has_address(other) && self.bus == other.bus)
    }
}

/// For each card, the setting that withholds it, if one does.
pub(super) fn withheld(cards: &[Card], environment: impl Fn(&str) -> Option<String>) -> Vec<Option<String>> {
    // Level Zero puts integrated adapters last, unless it is told not to.
    let by_bus_alone = environment("ZE_ENABLE_PCI_ID_DEVICE_ORDER").is_some_and(|value| value == "1");
    let withholding = |card: &Card| {
        let mut left = numbered(cards, card.vendor, card.vendor == INTEL && !by_bus_alone);
        // A card cannot be traced from one interface to another, so there it stands for all of its model.
        let candidates: Vec<&Card> = (left.iter().copied())
            .filter(|other| {
                other.is(card) || (other.interface != card.interface && other.model == card.model)
            })
            .collect();
        VARIABLES.iter().filter(|(vendor, ..)| *vendor == card.vendor).find_map(|(_, name, read)| {
            let value = environment(name).filter(|value| !restricts_nothing(name, value))?;
            left = read(&value, &left);
            let granted = |candidate: &&Card| left.iter().any(|other| other.is(candidate));
            (candidates.is_empty() || !candidates.iter().all(granted)).then(|| format!("{name}={value:?}"))
        })
    };
    cards.iter().map(withholding).collect()
}

/// Level Zero takes an empty mask for no mask. To the other libraries, an empty list is no cards.
fn restricts_nothing(name: &str, value: &str) -> bool {
    name == "ZE_AFFINITY_MASK" && matches!(value, "" | "default")
}

/// A vendor's cards, once each, in the order of their indices. Cards that a cgroup hides take no index, either
/// here or in the variables that Slurm sets inside it.
fn numbered(cards: &[Card], vendor: u32, discrete_first: bool) -> Vec<&Card> {
    let mut of_vendor: Vec<&Card> = cards.iter().filter(|card| card.vendor == vendor).collect();
    let first = of_vendor.iter().map(|card| card.interface as u8).min();
    of_vendor.retain(|card| Some(card.interface as u8) == first);
    of_vendor.sort_by_key(|&card| (discrete_first && !card.discrete, &card.bus));
    of_vendor.dedup_by(|one, other| one.is(other));
    of_vendor
}

/// Indices, and UUIDs or their unique beginnings, up to the first entry that names no card. `-1` and
/// `NoDevFiles` name none. Nor does a MIG instance: Vulkan cannot address one, and its card is not all ours.
fn visible_devices<'a>(list: &str, cards: &[&'a Card]) -> Vec<&'a Card> {
    let named = |entry: &str| {
        let entry = entry.trim().to_lowercase();
        let Some(digits) = entry.strip_prefix("gpu-").map(|uuid| uuid.replace('-', "")) else {
            return cards.get(entry.parse::<usize>().ok()?).copied();
        };
        let mut matching =
            cards.iter().filter(|card| card.uuid.as_ref().is_some_and(|uuid| uuid.starts_with(&digits)));
        matching.next().copied().filter(|_| !digits.is_empty() && matching.next().is_none())
    };
    list.split(',').map_while(named).collect()
}

/// Entries are `card` or `card.tile`, and one that names no card is skipped.
fn affinity_mask<'a>(mask: &str, cards: &[&'a Card]) -> Vec<&'a Card> {
    let named = |entry: &str| cards.get(entry.split('.').next()?.trim().parse::<usize>().ok()?).copied();
    mask.split(',').filter_map(named).collect()
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn card(vendor: u32, bus: u8) -> Card {
        Card {
            vendor,
            model: 1,
            interface: Backend::Vulkan,
            discrete: true,
            bus: format!("0000:{bus:02x}:00.0"),
            uuid: Some(format!("abcdef{bus:02x}1234")),
        }
    }

    fn under(cards: &[Card], settings: &[(&str, &str)]) -> Vec<Option<String>> {
        withheld(cards, |name| settings.iter().find(|set| set.0 == name).map(|set| set.1.into()))
    }

    /// A `y` for each card that is available, and a dash for each that is not.
    fn marks(cards: &[Card], name: &str, value: &str) -> String {
        under(cards, &[(name, value)]).iter().map(|why| if why.is_none() { 'y' } else { '-' }).collect()
    }

    #[test]
    fn cuda_names_cards_by_bus_order_or_uuid_up_to_the_first_bad_entry() {
        let cards = [card(NVIDIA, 0xb1), card(NVIDIA, 0x1a), card(NVIDIA, 0x1b), card(AMD, 3)];
        for (value, expected) in [
            ("0", "-y-y"),
            ("2, 1", "y-yy"),
            ("0,2,-1,1", "yy-y"),
            ("1,3,0", "--yy"),
            ("GPU-abcdefb1-1234", "y--y"),
            ("GPU-ABCDEFB,0", "yy-y"),
        ] {
            assert_eq!(marks(&cards, "CUDA_VISIBLE_DEVICES", value), expected, "{value}");
        }
        for none in ["", "-1", "NoDevFiles", "GPU-abcdef1", "GPU-9,0", "MIG-abcdefb1", "MIG-GPU-abcdefb1/1/0"]
        {
            assert_eq!(marks(&cards, "CUDA_VISIBLE_DEVICES", none), "---y", "{none}");
        }
        assert_eq!(marks(&cards, "UNRELATED", ""), "yyyy");
    }

    #[test]
    fn inside_a_cgroup_the_visible_cards_are_numbered_from_zero() {
        let marks =
            ["0", "2", "GPU-"].map(|value| marks(&[card(NVIDIA, 0xb1)], "CUDA_VISIBLE_DEVICES", value));
        assert_eq!(marks, ["y", "-", "-"]);
    }

    #[test]
    fn hip_numbers_the_cards_that_rocr_left() {
        let cards = [1, 2, 3].map(|bus| card(AMD, bus));
        let why = under(&cards, &[("ROCR_VISIBLE_DEVICES", "2,1"), ("HIP_VISIBLE_DEVICES", "0")]);
        assert_eq!(
            why.iter().map(Option::as_deref).collect::<Vec<_>>(),
            [Some(r#"ROCR_VISIBLE_DEVICES="2,1""#), Some(r#"HIP_VISIBLE_DEVICES="0""#), None]
        );
    }

    #[test]
    fn level_zero_numbers_discrete_cards_first_and_skips_bad_entries() {
        let cards = [Card { discrete: false, ..card(INTEL, 0) }, card(INTEL, 3), card(INTEL, 4)];
        let marks =
            ["0", "1.0,1.1", "7,2", "", "default"].map(|mask| marks(&cards, "ZE_AFFINITY_MASK", mask));
        assert_eq!(marks, ["-y-", "--y", "y--", "yyy", "yyy"]);
        assert_eq!(
            under(&cards, &[("ZE_AFFINITY_MASK", "0"), ("ZE_ENABLE_PCI_ID_DEVICE_ORDER", "1")])[0],
            None
        );
    }

    #[test]
    fn a_card_under_two_drivers_has_one_index() {
        let cards = [1, 2, 1, 2].map(|bus| card(AMD, bus));
        assert_eq!(marks(&cards, "ROCR_VISIBLE_DEVICES", "1"), "-y-y");
    }

    #[test]
    fn a_second_interface_is_no_way_round() {
        let dx12 = || Card { interface: Backend::Dx12, uuid: None, ..card(NVIDIA, 1) };
        let other = |card| Card { model: 2, ..card };
        let cards = [card(NVIDIA, 1), card(NVIDIA, 2), other(card(NVIDIA, 3)), dx12(), dx12(), other(dx12())];
        assert_eq!(marks(&cards, "CUDA_VISIBLE_DEVICES", "0,2"), "y-y--y");
        assert_eq!(marks(&cards, "CUDA_VISIBLE_DEVICES", "0,1"), "yy-yy-");
        assert_eq!(marks(&[dx12(), dx12()], "CUDA_VISIBLE_DEVICES", "1"), "-y");
    }
}
