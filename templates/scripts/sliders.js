// Figures with sliders. Each loads its data with a script tag, which also works from disk.
// A figure is a list of SVG pieces: stored for every position, or computed from a graph of formulas.
(() => {
  "use strict";

  // Numbers, written as polycop.document.numbers writes them.

  /** |value| × 10^shift, rounded half away from zero from its shortest decimal form. */
  function scaled(value, shift) {
    const [mantissa, exponent] = Math.abs(value).toExponential().split("e");
    const digits = mantissa.replace(".", "");
    const power = Number(exponent) - (digits.length - 1) + shift;
    const factor = 10n ** BigInt(Math.abs(power));
    return String(power >= 0 ? BigInt(digits) * factor : (BigInt(digits) + factor / 2n) / factor);
  }

  function written(value, pattern, style) {
    if (!Number.isFinite(value)) return "–";
    const [, zeros, kind] = pattern.match(/^0\.?(0*)(%|e0)?$/);
    const decimals = zeros.length;
    let shift = kind === "%" ? 2 : 0;
    let suffix = kind === "%" ? style.percent : "";
    if (kind === "e0") {
      if (value === 0) return "0";
      shift = -Number(value.toExponential().split("e")[1]);
      if (scaled(value, shift + decimals).length > decimals + 1) shift -= 1;
      const raised = String(-shift).replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[sign] ?? "⁻");
      suffix = `\u00a0×\u00a010${raised}`;
    }
    const digits = scaled(value, shift + decimals).padStart(decimals + 1, "0");
    let whole = digits.slice(0, digits.length - decimals);
    if (whole.length >= style.group_from) whole = whole.replace(/\B(?=(\d{3})+$)/g, style.thousands);
    const sign = value < 0 && /[1-9]/.test(digits) ? "−" : "";
    return sign + whole + (decimals ? style.decimal + digits.slice(-decimals) : "") + suffix;
  }

  // Formulas, by NumPy's and SciPy's names.

  /** The Maclaurin series with positive terms, which is quick near zero. */
  function erf(x) {
    if (!(Math.abs(x) < 2)) return Math.sign(x) * (1 - erfc(Math.abs(x)));
    let sum = 0;
    for (let n = 1, term = x; sum + term !== sum; n++) {
      sum += term;
      term *= (2 * x * x) / (2 * n + 1);
    }
    return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
  }

  /** Laplace's continued fraction, which keeps its precision in the tail. */
  function erfc(x) {
    if (x < 2) return 1 - erf(x);
    let fraction = x;
    for (let n = 80; n > 0; n--) fraction = x + n / 2 / fraction;
    return Math.exp(-x * x) / Math.sqrt(Math.PI) / fraction;
  }

  const OPERATIONS = {
    absolute: Math.abs,
    add: (a, b) => a + b,
    arccos: Math.acos,
    arcsin: Math.asin,
    arctan: Math.atan,
    arctan2: Math.atan2,
    divide: (a, b) => a / b,
    equal: (a, b) => a === b,
    erf,
    erfc,
    exp2: (a) => 2 ** a,
    expit: (a) => 1 / (1 + Math.exp(-a)),
    greater: (a, b) => a > b,
    greater_equal: (a, b) => a >= b,
    less: (a, b) => a < b,
    less_equal: (a, b) => a <= b,
    logaddexp: (a, b) => Math.max(a, b) + Math.log1p(a === b ? 1 : Math.exp(-Math.abs(a - b))),
    logical_and: (a, b) => a !== 0 && b !== 0,
    logical_not: (a) => a === 0,
    logical_or: (a, b) => a !== 0 || b !== 0,
    maximum: Math.max,
    minimum: Math.min,
    multiply: (a, b) => a * b,
    ndtr: (a) => erfc(-a * Math.SQRT1_2) / 2,
    negative: (a) => -a,
    not_equal: (a, b) => a !== b,
    positive: (a) => a,
    power: (a, b) => (a === 1 ? 1 : a ** b),
    square: (a) => a * a,
    subtract: (a, b) => a - b,
    where: (condition, a, b) => (condition !== 0 ? a : b),
  };

  /** Every value is an array. One of length 1 stands for a number, and is repeated as needed. */
  function zipped(arrays) {
    const length = Math.max(...arrays.map((array) => array.length));
    return Array.from({ length }, (_, i) => arrays.map((array) => array[i % array.length]));
  }

  function evaluate(nodes, sliders) {
    const values = [];
    for (const [name, ...inputs] of nodes) {
      if (name === "slider") values.push([sliders[inputs[0]]]);
      else if (name === "constant") values.push(inputs.flat().map(Number));
      else {
        const operation = OPERATIONS[name] ?? Math[name];
        values.push(zipped(inputs.map((node) => values[node])).map((row) => +operation(...row)));
      }
    }
    return values;
  }

  // Drawing.

  /** The SVG of a curve, a band or markers. Like matplotlib, it leaves a gap where a point is missing. */
  function mark(piece, values) {
    const [across, up] = piece.scales.map(({ log, slope, origin }) => (value) => {
      const place = origin + slope * (log ? Math.log(Math.max(value, 0)) : value);
      return Number.isFinite(value) ? Math.round(Math.min(Math.max(place, -1e7), 1e7)) : NaN;
    });
    const band = "base" in piece;
    const nodes = band ? [piece.x, piece.y, piece.base, piece.where] : [piece.x, piece.y];
    const runs = [[]];
    for (const [x, y, base = y, shown = 1] of zipped(nodes.map((node) => values[node]))) {
      const point = [across(x), up(y), up(base)];
      if (shown && !point.some(Number.isNaN)) runs[runs.length - 1].push(point);
      else runs.push([]);
    }
    const path = (run) => {
      const back = band ? run.map(([x, , base]) => `${x} ${base}`).reverse() : [];
      return `M${[...run.map(([x, y]) => `${x} ${y}`), ...back].join(" ")}${band ? "z" : ""}`;
    };
    const shapes = piece.marker
      ? runs.flat().map(([x, y]) => `<use href="#${piece.marker}" x="${x}" y="${y}"/>`).join("")
      : `<path d="${runs.filter((run) => run.length).map(path).join("")}"/>`;
    return piece.template.replace("@", shapes);
  }

  /** The pieces and the read-outs at the position that `steps` gives, one for each slider. */
  function frame(data, steps) {
    if (!data.live) {
      const index = steps.reduce((sum, step, n) => sum * data.sliders[n].length + step, 0);
      return [data.frames[index].map((piece) => data.pieces[piece]), data.readouts[index]];
    }
    const { nodes, readouts, style } = data.live;
    const values = evaluate(nodes, steps.map((step, n) => data.live.values[n][step]));
    return [
      data.pieces.map((piece) => (piece.template ? mark(piece, values) : piece)),
      readouts.map(({ node, pattern }) => written(values[node][0], pattern, style)),
    ];
  }

  function start(explorer, data) {
    const inputs = [...explorer.querySelectorAll("input")];
    const outputs = explorer.querySelectorAll("output");
    // A shadow tree keeps the drawing's ids from those of the page, and replaces the still image.
    const stage = explorer.querySelector(".explorer-stage").attachShadow({ mode: "open" });
    stage.innerHTML = data.svg;
    const svg = stage.firstElementChild;
    svg.setAttribute("aria-hidden", "true");
    Object.assign(svg.style, { display: "block", width: "100%", height: "100%" });
    const layers = svg.lastElementChild;
    const shown = [];

    function update() {
      const steps = inputs.map((input) => input.valueAsNumber);
      const [pieces, readouts] = frame(data, steps);
      for (let n = 0; n < Math.max(pieces.length, shown.length); n++) {
        if (n === shown.length) layers.append(document.createElementNS(svg.namespaceURI, "g"));
        const piece = pieces[n] ?? "";
        if (piece !== shown[n]) layers.children[n].innerHTML = shown[n] = piece;
      }
      inputs.forEach((input, n) => {
        input.setAttribute("aria-valuetext", data.sliders[n][steps[n]]);
        input.nextElementSibling.textContent = data.sliders[n][steps[n]];
      });
      outputs.forEach((output, n) => {
        // Screen readers announce every write.
        if (output.value !== readouts[n]) output.value = readouts[n];
      });
    }

    explorer.addEventListener("input", update);
    update();
  }

  // Loading.

  const waiting = new Set(document.querySelectorAll(".explorer"));
  const loading = new Set();

  window.polycopFigure = (key, data) => {
    for (const explorer of loading) {
      if (explorer.dataset.key === key && loading.delete(explorer)) start(explorer, data);
    }
  };

  function load(explorer) {
    if (!waiting.delete(explorer)) return;
    loading.add(explorer);
    const script = document.createElement("script");
    script.src = explorer.dataset.src;
    script.onerror = () => explorer.classList.add("explorer-failed");
    document.head.append(script);
  }

  const observer = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && load(entry.target)),
    { rootMargin: "400px" },
  );
  for (const explorer of waiting) {
    observer.observe(explorer);
    for (const touch of ["pointerdown", "focusin", "input"]) {
      explorer.addEventListener(touch, () => load(explorer));
    }
  }
  // The panels load lazily, so that a reader with scripts is spared them until printing.
  addEventListener("beforeprint", () => {
    for (const panels of document.querySelectorAll(".explorer-panels")) panels.loading = "eager";
  });
})();
