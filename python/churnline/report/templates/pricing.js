// Uses the same cutoff ranges as churnline_best_cutoff. The formulas mirror macros/formulas/pricing.sql,
// and the constraints mirror int_churnline__constrained_cutoffs.
const data = JSON.parse(document.getElementById("studio_data").textContent);
const NONE_FLAGGED = data.points[0];
const ALL_FLAGGED = data.points.at(-1);
const candidates = data.points.filter((point) => point.validation_counts);
const [validationChurners, validationNonChurners] = candidates.at(-1).validation_counts;

const computeCostRatio = (costs) => (costs.fn - costs.tp) / (costs.fp - costs.tn);
const countValidationFlagged = ({ validation_counts: [tp, fp] }) => tp + fp;

function computeCostMatrix(parameters) {
  const { customer_value: value, contact_cost: contact, save_rate: rate, incentive_cost: incentive } = parameters;
  const tp = Number((contact + rate * incentive + (1 - rate) * value).toFixed(10));
  return { fn: value, fp: contact + incentive, tp, tn: 0 };
}

function computeTotalCost({ tp, fp }, costs) {
  return tp * costs.tp + fp * costs.fp + (data.churners - tp) * costs.fn + (data.non_churners - fp) * costs.tn;
}

// Returns the point that flags the same customers as `cutoff` or, if points were downsampled, the next higher one.
const findPointAt = (cutoff) => data.points.findLast((point) => (point.cutoff ?? Infinity) >= cutoff);

function isFeasible(point, costs, limits) {
  const [tp, flagged] = [point.validation_counts[0], countValidationFlagged(point)];
  const contacts = Math.min(limits.max_flagged ?? Infinity, (limits.budget ?? Infinity) / costs.fp);
  return flagged <= data.campaigns_in_validation * Math.floor(contacts + 1e-9) + 1e-9
    && flagged / (validationChurners + validationNonChurners) <= (limits.max_flagged_share ?? 1)
    && tp / validationChurners >= (limits.min_recall ?? 0)
    && !(tp / flagged < (limits.min_precision ?? 0));
}

// Returns undefined if no cutoff satisfies `limits`.
function findBestPoint(policy, costs, limits) {
  const ratio = computeCostRatio(costs) * (1 - 1e-12);
  const isMatchingRange = (range) =>
    range.policy === policy && ratio > range.cost_ratio_from && ratio <= (range.cost_ratio_to ?? Infinity);
  const unconstrained = findPointAt(data.cutoff_ranges.find(isMatchingRange)?.cutoff ?? Infinity);
  const feasible = candidates.filter((point) => isFeasible(point, costs, limits));
  if (limits.min_precision !== null && !feasible.some(countValidationFlagged)) return undefined;
  if (feasible.includes(unconstrained)) return unconstrained;

  const computeLoss = (point) => policy === "steady"
    ? Math.abs(countValidationFlagged(point) - countValidationFlagged(unconstrained))
    : point.validation_counts[1] - ratio * point.validation_counts[0];
  return feasible.reduce((best, point) => (computeLoss(point) < computeLoss(best) ? point : best), feasible[0]);
}
