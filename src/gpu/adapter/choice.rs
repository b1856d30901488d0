//! Deals the adapters to a machine's ranks.

use wgpu::DeviceType;

use super::grant::Card;
use crate::error::{Error, Remedy, Result, Setting};

/// What the choice needs to know of an adapter.
pub(super) struct Candidate<'a> {
    pub name: &'a str,
    pub kind: DeviceType,
    pub card: &'a Card,
    pub withheld: Option<&'a str>,
}

/// Deals the available matching cards of the best sort to the ranks in turn. The sort includes the graphics
/// interface, since one card may be listed under two. Gives an index, and how many ranks may share it.
///
/// A rank cannot see what the others were granted, so it counts as if they all had its cards. That is exact
/// if they do, and too many if some have other cards. Only grants that partly overlap can make it too few.
pub(super) fn share_out(
    listed: &[Candidate],
    wanted: Option<&str>,
    (place, ranks): (usize, usize),
) -> Result<(usize, usize)> {
    let matching = matching(listed, wanted.unwrap_or_default())?;
    let Some(best) = matching.iter().map(|&at| &listed[at]).find(|one| one.withheld.is_none()) else {
        return Err(refusal(listed, matching[0]));
    };
    let mut dealt: Vec<usize> = Vec::new();
    for at in matching {
        let one = &listed[at];
        let same_sort = (one.kind, one.card.interface) == (best.kind, best.card.interface);
        if same_sort && one.withheld.is_none() && !dealt.iter().any(|&other| listed[other].card.is(one.card))
        {
            dealt.push(at);
        }
    }
    let turn = place % dealt.len();
    Ok((dealt[turn], (ranks - turn).div_ceil(dealt.len())))
}

/// The indices, at least one, that `wanted` allows.
fn matching(listed: &[Candidate], wanted: &str) -> Result<Vec<usize>> {
    if listed.is_empty() {
        return Err(Error::gpu("no GPU adapter was found")
            .or("install a Vulkan, Metal or DirectX 12 driver")
            .or(Remedy::set(Setting::Backend, "cpu")));
    }
    let part = wanted.trim().to_lowercase();
    // No machine has a hundred adapters, so a longer number is part of a name, such as 4090.
    let index = part.parse::<usize>().ok().filter(|&index| index < 100);
    let has_cards = listed.iter().any(|one| one.kind != DeviceType::Cpu);
    let allowed = |&at: &usize| match index {
        Some(index) => at == index,
        // A software adapter would pass off a job that was given no card as a very slow GPU run.
        None if part.is_empty() => !has_cards || listed[at].kind != DeviceType::Cpu,
        None => listed[at].name.to_lowercase().contains(&part),
    };
    let matching: Vec<usize> = (0..listed.len()).filter(allowed).collect();
    if matching.is_empty() {
        let names: Vec<String> = (0..).zip(listed).map(|(at, one)| format!("{at} ({})", one.name)).collect();
        return Err(Error::input(format!(
            "no adapter matches {wanted}: those present are {}",
            names.join(", ")
        ))
        .or(Remedy::Change(Setting::Device)));
    }
    Ok(matching)
}

fn refusal(listed: &[Candidate], at: usize) -> Error {
    let (name, setting) = (listed[at].name, listed[at].withheld.unwrap_or_default());
    let remedy = if listed.iter().any(|one| one.withheld.is_none() && one.kind != DeviceType::Cpu) {
        Remedy::give(Setting::Device, "one that is not withheld")
    } else if setting.contains("MIG-") {
        "Vulkan cannot address a MIG instance, so ask the scheduler for a whole card".into()
    } else {
        "ask the scheduler for a card, or change the variable if you set it".into()
    };
    Error::gpu(format!("adapter {at} ({name}) is withheld by {setting}"))
        .or(remedy)
        .or(Remedy::set(Setting::Backend, "cpu"))
}

#[cfg(test)]
mod tests {
    use DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};

    use super::*;
    use crate::gpu::adapter::grant::tests::card;

    const MACHINE: [(&str, DeviceType); 4] = [
        ("RTX 4090", DiscreteGpu),
        ("RTX 3060", DiscreteGpu),
        ("Intel UHD", IntegratedGpu),
        ("llvmpipe", Cpu),
    ];

    /// The choice on `MACHINE`, with the adapters in `withheld` kept from the rank.
    fn dealt(withheld: &[usize], wanted: Option<&str>, ranks: (usize, usize)) -> Result<(usize, usize)> {
        let cards = [0, 1, 2, 3].map(|bus| card(0, bus));
        let listed = [0, 1, 2, 3].map(|at| Candidate {
            name: MACHINE[at].0,
            kind: MACHINE[at].1,
            card: &cards[at],
            withheld: withheld.contains(&at).then_some("VARIABLE=\"7\""),
        });
        share_out(&listed, wanted, ranks)
    }

    #[test]
    fn the_ranks_on_a_machine_share_out_its_best_cards() {
        assert_eq!([0, 1, 2].map(|place| dealt(&[], None, (place, 3)).unwrap()), [(0, 2), (1, 1), (0, 2)]);
        assert_eq!(dealt(&[], Some("1"), (0, 3)).unwrap(), (1, 3));
    }

    #[test]
    fn an_adapter_is_named_by_its_index_or_part_of_its_name() {
        let chosen = |wanted| dealt(&[], Some(wanted), (0, 1)).ok().map(|(index, _)| index);
        assert_eq!(
            ["3", "3060", "intel", "4", "radeon"].map(chosen),
            [Some(3), Some(1), Some(2), None, None]
        );
    }

    #[test]
    fn a_rank_keeps_to_its_cards_and_assumes_that_the_others_have_them_too() {
        assert_eq!([0, 1].map(|place| dealt(&[0], None, (place, 2)).unwrap()), [(1, 2), (1, 2)]);
        assert_eq!(dealt(&[0], Some("rtx"), (0, 1)).unwrap(), (1, 1));
        assert_eq!(dealt(&[0, 1], None, (0, 1)).unwrap(), (2, 1));
    }

    #[test]
    fn naming_a_withheld_card_is_refused_with_the_variable() {
        for wanted in ["0", "4090"] {
            let message = dealt(&[0], Some(wanted), (0, 1)).unwrap_err().to_string();
            assert!(
                message.contains("(RTX 4090) is withheld by VARIABLE=\"7\"; give `Options::device`"),
                "{message}"
            );
        }
    }

    #[test]
    fn software_stands_in_for_withheld_cards_only_by_name() {
        let message = dealt(&[0, 1, 2], None, (0, 1)).unwrap_err().to_string();
        assert!(message.contains("VARIABLE=\"7\"; ask the scheduler"), "{message}");
        assert_eq!(dealt(&[0, 1, 2], Some("llvm"), (0, 1)).unwrap(), (3, 1));
        let alone = Candidate { name: "llvmpipe", kind: Cpu, card: &card(0, 0), withheld: None };
        assert_eq!(share_out(&[alone], None, (0, 1)).unwrap(), (0, 1));
    }

    #[test]
    fn a_job_with_a_mig_instance_is_told_why_it_has_no_card() {
        let withheld = Some("CUDA_VISIBLE_DEVICES=\"MIG-1\"");
        let listed = Candidate { name: "A100", kind: DiscreteGpu, card: &card(0, 0), withheld };
        assert!(share_out(&[listed], None, (0, 1)).unwrap_err().to_string().contains("a whole card"));
    }

    #[test]
    fn a_card_listed_thrice_is_dealt_once() {
        let cards = [card(0, 1), card(0, 1), Card { interface: wgpu::Backend::Dx12, ..card(0, 1) }];
        let listed =
            cards.each_ref().map(|card| Candidate { name: "RX", kind: DiscreteGpu, card, withheld: None });
        assert_eq!(share_out(&listed, None, (1, 2)).unwrap(), (0, 2));
    }
}
