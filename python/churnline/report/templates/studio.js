// The number inputs are the source of truth. The sliders, table and chart are derived from them.
const getElement = (id) => document.getElementById(id);
const getNumberInput = (name) => getElement(`${name}_number`);
const COST_PARAMETERS = ["customer_value", "contact_cost", "save_rate", "incentive_cost"];
const OTHER_LIMITS = ["max_flagged", "max_flagged_share", "min_recall", "min_precision"];
const EMPTY_INPUT_VALUES = { incentive_cost: 0, budget: null };
const getScenario = () => data.scenarios[getElement("scenario").selectedIndex];
const roundToPrecision = (number) => Number(number.toPrecision(12));
// A scenario that was defined by a cost matrix keeps it until a cost parameter is edited.
let usesCostParameters, chart;

const getValue = (name) =>
  getNumberInput(name).value === "" ? EMPTY_INPUT_VALUES[name] : getNumberInput(name).valueAsNumber;
const getCostParameters = () => Object.fromEntries(COST_PARAMETERS.map((name) => [name, getValue(name)]));

function getCostMatrix() {
  if (usesCostParameters) return computeCostMatrix(getCostParameters());
  const { cost_fp: fp, cost_tp: tp, cost_tn: tn } = getScenario();
  return { fn: tp + getValue("cost_ratio") * (fp - tn), fp, tp, tn };
}

function getValidationError() {
  for (const input of document.querySelectorAll("label:not([hidden]) [type=number]")) {
    const [name, label] = [input.id.replace("_number", ""), `“${input.ariaLabel}”`];
    if (input.validity.badInput) return `${label} is not a number.`;
    if (getValue(name) === undefined && name !== "cutoff") return `${label} is blank. Give it a number.`;
    if (getValue(name) < 0 && name !== "cutoff") return `${label} cannot be negative.`;
  }
  if (usesCostParameters && getValue("save_rate") > 1) return "A save rate is at most 1. Write 30% as 0.3.";
  if (!Object.values(getCostMatrix()).every(Number.isFinite)) {
    return "A lever is blank. Show the costs as levers to fill it.";
  }
  return getCostMatrix().fp > getCostMatrix().tn ? "" : "A contact must cost something.";
}

function formatNumber(number) {
  const magnitude = Math.abs(number);
  const style = magnitude >= 1e7 ? { notation: "compact", maximumSignificantDigits: 4 }
    : magnitude >= 1e-9 && magnitude < 1 ? { maximumSignificantDigits: 2 }
    : { maximumFractionDigits: magnitude >= 100 ? 0 : 2 };
  return number.toLocaleString("en-US", { ...style, signDisplay: "negative" });
}

function renderPoint(name, point, costs) {
  for (const cell of document.querySelectorAll(`td[id^=${name}_]`)) {
    cell.textContent = cell.id.includes("cutoff") ? "none fits" : "-";
    cell.dataset.value = "null";
  }
  if (!point) return;
  const cost = computeTotalCost(point, costs);
  const metrics = {
    cutoff: point.cutoff,
    flagged: point.tp + point.fp,
    tp: point.tp,
    fp: point.fp,
    fn: data.churners - point.tp,
    tn: data.non_churners - point.fp,
    total_cost: cost,
    vs_nobody: computeTotalCost(NONE_FLAGGED, costs) - cost,
    vs_everybody: computeTotalCost(ALL_FLAGGED, costs) - cost,
    ...(data.current && { vs_current: computeTotalCost(data.current, costs) - cost }),
  };
  for (const [metric, number] of Object.entries(metrics)) {
    const cell = getElement(`${name}_${metric}_cell`);
    cell.textContent = metric === "cutoff" ? point.label : formatNumber(number);
    cell.dataset.value = JSON.stringify(number);
  }
}

function drawChart(points, costs) {
  const customerCount = data.churners + data.non_churners;
  const toDatum = (point) => ({
    share: (point.tp + point.fp) / customerCount,
    cost: computeTotalCost(point, costs),
    cutoff: point.label,
  });
  const marks = {
    "Your line": points.own,
    Current: data.current,
    "Exact minimum": points.cheapest,
    Recommended: points.steady,
  };
  const datasets = {
    curve: data.points.map(toDatum),
    marks: Object.entries(marks).filter(([, point]) => point).map(([name, point]) => ({ name, ...toDatum(point) })),
  };
  chart ??= renderChart(getElement("cost_chart"), { ...data.chart, datasets: structuredClone(datasets) });
  chart.then(({ view }) => view.data("curve", datasets.curve).data("marks", datasets.marks).resize().runAsync());
}

function updateView() {
  for (const label of document.querySelectorAll("[data-form]")) {
    label.hidden = label.dataset.form !== getElement("form").value;
  }
  getElement("problem").textContent = getValidationError();
  getElement("problem").hidden = !getValidationError();
  getElement("prices").hidden = Boolean(getValidationError());
  getElement("cost_chart").style.visibility = getValidationError() ? "hidden" : "";
  if (getValidationError()) return;

  const [costs, limits] = [getCostMatrix(), { ...getScenario(), budget: getValue("budget") }];
  const points = {
    steady: findBestPoint("steady", costs, limits),
    cheapest: findBestPoint("cheapest", costs, limits),
    own: findPointAt(getValue("cutoff") ?? Infinity),
  };
  for (const [name, point] of Object.entries(points)) renderPoint(name, point, costs);
  drawChart(points, costs);
}

// Extends the slider's range to include its value. The step is a power of 10, at most 1% of the range.
function syncSlider(name, minRange = 0) {
  const [slider, value] = [getElement(name), getValue(name)];
  if (name === "cutoff") return void (slider.value = data.points.indexOf(findPointAt(value ?? Infinity)));
  const range = name === "save_rate" ? 1 : Math.max(minRange, value > slider.max ? 2 * value : slider.max) || 1;
  slider.step = roundToPrecision(10 ** Math.floor(Math.log10(range / 100)));
  slider.max = roundToPrecision(Math.ceil(range / slider.step) * slider.step);
  slider.value = value ?? slider.max;
}

function setNumberInput(name, value, minRange) {
  getNumberInput(name).value = value === null ? "" : roundToPrecision(value);
  syncSlider(name, minRange);
}

// Keeps the cost ratio and the cost parameters consistent, so that switching forms changes no result.
function syncCostForms(name) {
  if (COST_PARAMETERS.includes(name)) {
    usesCostParameters = true;
    if (Number.isFinite(computeCostRatio(getCostMatrix()))) {
      setNumberInput("cost_ratio", Math.max(computeCostRatio(getCostMatrix()), 0));
    }
  } else if (name === "cost_ratio" && getValue(name) >= 0) {
    if (!getValue("save_rate")) setNumberInput("save_rate", 1);
    const { contact_cost: contact, save_rate: rate, incentive_cost: incentive } = getCostParameters();
    setNumberInput("customer_value", (getValue(name) * (contact + incentive) + contact) / rate + incentive);
  }
}

function loadScenario() {
  const scenario = getScenario();
  const contact = scenario.contact_cost ?? scenario.cost_fp - scenario.cost_tn;
  const value = scenario.customer_value ?? (scenario.cost_ratio + 1) * contact;
  const incentive = scenario.incentive_cost ?? 0;
  for (const name of [...COST_PARAMETERS, "cost_ratio", "budget"]) getElement(name).max = 0;
  setNumberInput("customer_value", value, 4 * value);
  setNumberInput("contact_cost", contact, 4 * (contact + incentive));
  setNumberInput("save_rate", scenario.save_rate ?? 1);
  setNumberInput("incentive_cost", incentive, value / 2);
  setNumberInput("cost_ratio", Math.max(scenario.cost_ratio, 0), 30);
  setNumberInput(
    "budget",
    scenario.budget,
    (scenario.cost_fp * (validationChurners + validationNonChurners)) / data.campaigns_in_validation,
  );
  usesCostParameters = scenario.save_rate !== null;
  getElement("form").value = usesCostParameters ? "levers" : "ratio";
  getElement("unit").textContent = scenario.is_monetary ? "Costs in money" : "Costs in false alarms";
  getElement("other_limits").hidden = OTHER_LIMITS.every((name) => scenario[name] === null);
  setCustomCutoff(findBestPoint("steady", getCostMatrix(), scenario) ?? NONE_FLAGGED);
}

function setCustomCutoff(point) {
  getNumberInput("cutoff").value = point.cutoff === null ? "" : point.label;
  syncSlider("cutoff");
}

for (const name of [...COST_PARAMETERS, "cost_ratio", "budget"]) {
  getElement(name).addEventListener("input", () => {
    getNumberInput(name).value = roundToPrecision(getElement(name).valueAsNumber);
    syncCostForms(name);
  });
  getNumberInput(name).addEventListener("input", () => {
    syncSlider(name);
    syncCostForms(name);
  });
}
getElement("cutoff").max = data.points.length - 1;
getElement("cutoff").addEventListener("input", () => setCustomCutoff(data.points[getElement("cutoff").valueAsNumber]));
getNumberInput("cutoff").addEventListener("input", () => syncSlider("cutoff"));
getNumberInput("cutoff").placeholder = "nobody";
getElement("scenario").addEventListener("input", loadScenario);
getElement("studio").addEventListener("input", updateView);
// After back navigation, the browser may have restored other input values.
addEventListener("pageshow", () => setTimeout(updateView));

loadScenario();
updateView();
