use super::Untangle;
use crate::{CutRequest, Prepared};

/// How two trees are compared. By default they are untangled, and not cut.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PairingSettings {
    /// A cut of each, whose clusters are compared too. A cut by count is made after the trees are
    /// pruned to their common items, and any other before.
    pub cut: Option<CutRequest>,
    /// The trees that may be turned. By default those are the ones whose settings give them no order.
    pub untangle: Option<Untangle>,
}

impl PairingSettings {
    pub(super) fn untangle_for(&self, inputs: [&Prepared; 2]) -> Untangle {
        self.untangle.unwrap_or(match inputs.map(has_own_order) {
            [false, false] => Untangle::Both,
            [false, true] => Untangle::First,
            [true, false] => Untangle::Second,
            [true, true] => Untangle::None,
        })
    }
}

fn has_own_order(prepared: &Prepared) -> bool {
    let is_connected_in_order =
        prepared.record().entries.get("connect").is_some_and(|how| how == "order");
    prepared.settings().order.is_some() || is_connected_in_order
}
