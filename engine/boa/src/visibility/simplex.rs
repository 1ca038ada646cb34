//! Finds the blend of a shaft's corner lines that meets a set of conditions by the widest margin.
//!
//! Every real line is such a blend, so if no blend meets them, no line does. The dual simplex
//! method takes the conditions in one at a time, and can go on from where it was when more come.
//! It is not trusted: an empty set is reported only with a certificate that has been checked.

use super::margins::EMPTY;
use super::row::{CORNERS, Row};

/// Degenerate problems can cycle; real ones need under ten steps.
const MOST_STEPS: usize = 60;
const MOST_RESTARTS: usize = 4;
const SMALLEST_PIVOT: f64 = 1e-9;
/// Conditions span at most nine dimensions, so no more corners than that carry weight.
const MOST_WEIGHTS: usize = 9;

/// What the conditions leave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Room {
    /// Proven: every line of the shaft fails one of them.
    None,
    /// Some blend may meet them all; [`Simplex::weights`] is the best found.
    Some,
}

/// A quantity as `value + Σ rates[j] × (the variable held at zero in column j)`.
#[derive(Clone, Copy, Debug, Default)]
struct Expression {
    rates: Row,
    value: f64,
}

impl Expression {
    #[inline(always)]
    fn add_scaled(&mut self, other: &Self, factor: f64) {
        self.rates.add_scaled(&other.rates, factor);
        self.value += other.value * factor;
    }

    #[inline(always)]
    fn substitute(&mut self, column: usize, replacement: &Self) {
        let factor = std::mem::take(&mut self.rates.0[column]);
        self.add_scaled(replacement, factor);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Simplex {
    margin: Expression,
    weights: [Expression; MOST_WEIGHTS],
    weighted_corners: [usize; MOST_WEIGHTS],
    weight_count: usize,
    /// Each column's variable: a corner's weight, or `CORNERS + i` for the slack of condition `i`.
    columns: [usize; CORNERS],
}

impl Simplex {
    /// The solution for one of the conditions alone.
    #[inline(always)]
    pub(super) fn new(conditions: &[Row], index: usize) -> Self {
        let first = &conditions[index];
        let value = first.greatest();
        let best = first.position(value);
        let mut simplex = Self {
            margin: Expression { rates: Row::new(|corner| first.0[corner] - value), value },
            weights: [Expression { rates: Row([-1.0; CORNERS]), value: 1.0 }; MOST_WEIGHTS],
            weighted_corners: [best; MOST_WEIGHTS],
            weight_count: 1,
            columns: std::array::from_fn(|corner| corner),
        };
        simplex.margin.rates.0[best] = -1.0;
        simplex.weights[0].rates.0[best] = 0.0;
        simplex.columns[best] = CORNERS + index;
        simplex
    }

    /// Solves for `conditions`, which must start with those of any earlier call.
    #[inline(always)]
    pub(super) fn solve(&mut self, conditions: &[Row]) -> Room {
        // Nearly parallel conditions can spoil the arithmetic. A start elsewhere avoids them.
        for restart in (0..conditions.len()).rev().take(MOST_RESTARTS) {
            if let Some(room) = self.try_solve(conditions) {
                return room;
            }
            *self = Self::new(conditions, restart);
        }
        Room::Some
    }

    #[inline(always)]
    fn try_solve(&mut self, conditions: &[Row]) -> Option<Room> {
        for _ in 0..MOST_STEPS {
            let seems_empty = self.margin.value <= EMPTY / 2.0;
            if seems_empty && self.is_certain(conditions) {
                return Some(Room::None);
            }
            let mut unmet = self.take_negative_weight();
            if unmet.is_none() {
                unmet = self.worst_condition(conditions);
            }
            let Some((variable, below_zero)) = unmet else {
                return (!seems_empty).then_some(Room::Some);
            };
            self.pivot(variable, &below_zero)?;
        }
        None
    }

    pub(super) fn margin(&self) -> f64 {
        self.margin.value
    }

    /// The weights of the solution, made fit to use even if the search broke off.
    #[inline(always)]
    pub(super) fn weights(&self) -> Row {
        let mut weights = Row([1e-15; CORNERS]);
        for (corner, weight) in self.weighted() {
            weights.0[corner] += weight.value.clamp(0.0, 1.0);
        }
        weights.scaled(1.0 / weights.total())
    }

    #[inline(always)]
    fn weighted(&self) -> impl Iterator<Item = (usize, &Expression)> {
        let corners = self.weighted_corners.iter().map(|corner| corner % CORNERS);
        corners.zip(&self.weights[..self.weight_count])
    }

    /// The certificate: an average of the conditions that no corner, and so no line, meets.
    #[inline(always)]
    fn is_certain(&self, conditions: &[Row]) -> bool {
        let (mut sum, mut total) = (Row::default(), 0.0);
        for (&variable, &rate) in self.columns.iter().zip(&self.margin.rates.0) {
            if variable >= CORNERS && rate < 0.0 {
                sum.add_scaled(&conditions[variable - CORNERS], -rate);
                total -= rate;
            }
        }
        total > 0.0 && sum.0.iter().fold(true, |all, &value| all & (value <= EMPTY * total))
    }

    #[inline(always)]
    fn take_negative_weight(&mut self) -> Option<(usize, Expression)> {
        let (mut worst, mut least) = (None, -SMALLEST_PIVOT);
        for (index, weight) in self.weights[..self.weight_count].iter().enumerate() {
            if weight.value < least {
                (worst, least) = (Some(index), weight.value);
            }
        }
        let index = worst?;
        let taken = (self.weighted_corners[index], self.weights[index]);
        self.weight_count -= 1;
        self.weighted_corners[index] = self.weighted_corners[self.weight_count];
        self.weights[index] = self.weights[self.weight_count];
        Some(taken)
    }

    /// The slack of the condition that falls furthest below the margin.
    #[inline(always)]
    fn worst_condition(&self, conditions: &[Row]) -> Option<(usize, Expression)> {
        let mut weights = Row::default();
        for (corner, weight) in self.weighted() {
            weights.0[corner] = weight.value;
        }
        // The exact optimum is of no interest: a good share of it settles that there is room.
        let (mut worst, mut least) = (None, self.margin.value - self.margin.value.abs() / 2.0);
        for (index, condition) in conditions.iter().enumerate() {
            let value = condition.dot(&weights);
            if value < least {
                (worst, least) = (Some(index), value);
            }
        }
        let index = worst?;
        let condition = &conditions[index];
        let own_rate =
            |column: usize| condition.0.get(self.columns[column]).copied().unwrap_or(0.0);
        let mut slack = Expression { rates: Row::new(own_rate), value: 0.0 };
        slack.add_scaled(&self.margin, -1.0);
        for (corner, weight) in self.weighted() {
            slack.add_scaled(weight, condition.0[corner]);
        }
        Some((CORNERS + index, slack))
    }

    /// Raises `variable` to zero through the column that costs the least margin.
    #[inline(always)]
    fn pivot(&mut self, variable: usize, below_zero: &Expression) -> Option<()> {
        let rates = &below_zero.rates.0;
        let costs = Row::new(|column| {
            // The small addition breaks the many ties in favour of large pivots.
            let cost =
                (1e-12 - super::simd::lesser(self.margin.rates.0[column], 0.0)) / rates[column];
            if rates[column] > SMALLEST_PIVOT { cost } else { f64::INFINITY }
        });
        let cheapest = costs.least();
        let column = costs.position(cheapest);
        let freed = self.columns[column];
        if !cheapest.is_finite() || (freed < CORNERS && self.weight_count == MOST_WEIGHTS) {
            return None;
        }
        let factor = -1.0 / rates[column];
        let mut replacement =
            Expression { rates: below_zero.rates.scaled(factor), value: below_zero.value * factor };
        replacement.rates.0[column] = -factor;
        self.margin.substitute(column, &replacement);
        for weight in &mut self.weights[..self.weight_count] {
            weight.substitute(column, &replacement);
        }
        self.columns[column] = variable;
        if freed < CORNERS {
            self.weights[self.weight_count] = replacement;
            self.weighted_corners[self.weight_count] = freed;
            self.weight_count += 1;
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A condition of the form that edges give: linear in each end of the line.
    fn random_condition(random: &mut fastrand::Rng) -> Row {
        let terms: [f64; 9] = std::array::from_fn(|_| random.f64() * 2.0 - 1.0);
        let end = |bits: usize| [1.0, (bits & 1) as f64 - 0.5, (bits >> 1 & 1) as f64 - 0.5];
        Row::new(|c| {
            0.3 + (0..9).map(|k| terms[k] * end(c)[k % 3] * end(c >> 2)[k / 3]).sum::<f64>()
        })
    }

    #[test]
    fn each_answer_is_borne_out() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut empty = 0;
        for _ in 0..500 {
            let conditions: Vec<Row> =
                (0..random.usize(1..14)).map(|_| random_condition(&mut random)).collect();
            let meets = |weights: Row| conditions.iter().all(|row| row.dot(&weights) > 0.0);
            let mut simplex = Simplex::new(&conditions, 0);
            if simplex.solve(&conditions) == Room::Some {
                assert!(meets(simplex.weights()));
                continue;
            }
            empty += 1;
            for _ in 0..200 {
                assert!(!meets(Row::weights_at(std::array::from_fn(|_| random.f64()))));
            }
        }
        assert!((50..450).contains(&empty), "{empty} of 500 were empty");
    }
}
