// Figures with sliders. Each loads its data with a script tag, which also works from disk.
// A figure is a list of SVG pieces: stored for every position, or computed from a graph of formulas.
(() => {
  "use strict";

  // Numbers, written as polycop.document.numbers writes them.

  /**
   * |value| × 10^shift, rounded half away from zero from its shortest decimal form.
   * @param {number} value
   * @param {number} shift
   */
  function scaledDigits(value, shift) {
    const [mantissa, exponent] = Math.abs(value).toExponential().split("e");
    const digits = mantissa.replace(".", "");
    const power = Number(exponent) - (digits.length - 1) + shift;
    const factor = 10n ** BigInt(Math.abs(power));
    return String(power >= 0 ? BigInt(digits) * factor : (BigInt(digits) + factor / 2n) / factor);
  }

  /**
   * @param {number} value
   * @param {string} pattern Such as "0.00", "0%" or "0.0e0".
   * @param {NumberStyle} style
   */
  function formatNumber(value, pattern, style) {
    if (!Number.isFinite(value)) return "–";
    const [, zeros, kind] = /** @type {string[]} */ (pattern.match(/^0\.?(0*)(%|e0)?$/));
    const decimals = zeros.length;
    let shift = kind === "%" ? 2 : 0;
    let suffix = kind === "%" ? style.percent : "";
    if (kind === "e0") {
      if (value === 0) return "0";
      shift = -Number(value.toExponential().split("e")[1]);
      if (scaledDigits(value, shift + decimals).length > decimals + 1) shift -= 1;
      const exponent = String(-shift).replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(sign)] ?? "⁻");
      suffix = `\u00a0×\u00a010${exponent}`;
    }
    const digits = scaledDigits(value, shift + decimals).padStart(decimals + 1, "0");
    let whole = digits.slice(0, digits.length - decimals);
    if (whole.length >= style.group_from) {
      whole = whole.replace(/\B(?=(\d{3})+$)/g, style.thousands);
    }
    const sign = value < 0 && /[1-9]/.test(digits) ? "−" : "";
    return sign + whole + (decimals ? style.decimal + digits.slice(-decimals) : "") + suffix;
  }

  // Formulas, by NumPy's and SciPy's names.

  /**
   * The Maclaurin series with positive terms, which is quick near zero.
   * @type {(x: number) => number}
   */
  function erf(x) {
    if (!(Math.abs(x) < 2)) return Math.sign(x) * (1 - erfc(Math.abs(x)));
    let sum = 0;
    for (let n = 1, term = x; sum + term !== sum; n++) {
      sum += term;
      term *= (2 * x * x) / (2 * n + 1);
    }
    return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
  }

  /**
   * Laplace's continued fraction, which keeps its precision in the tail.
   * @type {(x: number) => number}
   */
  function erfc(x) {
    if (x < 2) return 1 - erf(x);
    let fraction = x;
    for (let n = 80; n > 0; n--) fraction = x + n / 2 / fraction;
    return Math.exp(-x * x) / Math.sqrt(Math.PI) / fraction;
  }

  /** @type {Record<string, (...inputs: number[]) => number | boolean>} */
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

  /**
   * The rows of these columns. One of length 1 stands for a number, and is repeated as needed.
   * @param {number[][]} arrays
   */
  function broadcast(arrays) {
    const length = Math.max(...arrays.map((array) => array.length));
    return Array.from({ length }, (_, i) => arrays.map((array) => array[i % array.length]));
  }

  /**
   * The value of each node, as an array.
   * @param {GraphNode[]} nodes
   * @param {number[]} sliders
   */
  function evaluate(nodes, sliders) {
    /** @type {number[][]} */
    const values = [];
    for (const [name, ...inputs] of nodes) {
      if (name === "slider") values.push([sliders[Number(inputs[0])]]);
      else if (name === "constant") values.push(inputs.flat().map(Number));
      else {
        const operation = OPERATIONS[name] ?? Math[/** @type {keyof Math} */ (name)];
        const rows = broadcast(inputs.map((node) => values[Number(node)]));
        values.push(rows.map((row) => Number(operation(...row))));
      }
    }
    return values;
  }

  // Drawing.

  /**
   * The SVG of a curve, a band or markers. Like matplotlib, it leaves a gap at a missing point.
   * @param {Mark} piece
   * @param {number[][]} values
   */
  function drawMark(piece, values) {
    const [toX, toY] = piece.scales.map(
      ({ log, slope, origin }) => (/** @type {number} */ value) => {
        const place = origin + slope * (log ? Math.log(Math.max(value, 0)) : value);
        return Number.isFinite(value) ? Math.round(Math.min(Math.max(place, -1e7), 1e7)) : NaN;
      },
    );
    const band = "base" in piece;
    const nodes = band ? [piece.x, piece.y, piece.base, piece.where] : [piece.x, piece.y];
    /** @type {number[][][]} */
    const runs = [[]];
    for (const [x, y, base = y, shown = 1] of broadcast(nodes.map((node) => values[node]))) {
      const point = [toX(x), toY(y), toY(base)];
      if (shown && !point.some(Number.isNaN)) runs[runs.length - 1].push(point);
      else runs.push([]);
    }
    /** @param {number[][]} run */
    const path = (run) => {
      const back = band ? run.map(([x, , base]) => `${x} ${base}`).reverse() : [];
      return `M${[...run.map(([x, y]) => `${x} ${y}`), ...back].join(" ")}${band ? "z" : ""}`;
    };
    const shapes = piece.marker
      ? runs.flat().map(([x, y]) => `<use href="#${piece.marker}" x="${x}" y="${y}"/>`).join("")
      : `<path d="${runs.filter((run) => run.length).map(path).join("")}"/>`;
    return piece.template.replace("@", shapes);
  }

  /**
   * The SVG pieces and the read-outs at one position of the sliders.
   * @param {FigureData} data
   * @param {number[]} steps One for each slider.
   */
  function frame(data, steps) {
    if (!data.live) {
      const index = steps.reduce((sum, step, n) => sum * data.sliders[n].length + step, 0);
      return [data.frames[index].map((piece) => data.pieces[piece]), data.readouts[index]];
    }
    const { nodes, readouts, style } = data.live;
    const values = evaluate(nodes, steps.map((step, n) => data.live.values[n][step]));
    return [
      data.pieces.map((piece) => (typeof piece === "string" ? piece : drawMark(piece, values))),
      readouts.map(({ node, pattern }) => formatNumber(values[node][0], pattern, style)),
    ];
  }

  /**
   * Shows the figure, in place of any earlier drawing of it.
   * @param {HTMLElement} explorer
   * @param {FigureData} data
   */
  function start(explorer, data) {
    const inputs = [...explorer.querySelectorAll("input")];
    const outputs = explorer.querySelectorAll("output");
    // A shadow tree replaces the still image, and keeps the drawing's ids apart from the page's.
    const host = /** @type {Element} */ (explorer.querySelector(".explorer-stage"));
    const stage = host.shadowRoot ?? host.attachShadow({ mode: "open" });
    stage.innerHTML = data.svg;
    const svg = /** @type {SVGElement} */ (stage.firstElementChild);
    svg.setAttribute("aria-hidden", "true");
    Object.assign(svg.style, { display: "block", width: "100%", height: "100%" });
    const layers = /** @type {Element} */ (svg.lastElementChild);
    /** @type {string[]} */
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
        const label = /** @type {Element} */ (input.nextElementSibling);
        label.textContent = data.sliders[n][steps[n]];
      });
      outputs.forEach((output, n) => {
        // Screen readers announce every write.
        if (output.value !== readouts[n]) output.value = readouts[n];
      });
    }

    const longest = Math.max(...data.sliders.flat().map((label) => label.length));
    explorer.style.setProperty("--longest-value", String(longest));
    explorer.oninput = update;
    update();
  }

  /**
   * A touch moves a slider at once, even if it then scrolls the page. That move is undone.
   * @param {HTMLInputElement} input
   */
  function ignoreScrolling(input) {
    let before = input.value;
    let isScrolling = false;
    input.addEventListener("pointerdown", () => ([before, isScrolling] = [input.value, false]));
    let origin = { clientX: 0, clientY: 0 };
    input.addEventListener("touchstart", ({ touches }) => (origin = touches[0]), { passive: true });
    input.addEventListener("touchmove", ({ touches: [touch] }) => {
      const across = Math.abs(touch.clientX - origin.clientX);
      isScrolling ||= across < 24 && Math.abs(touch.clientY - origin.clientY) > Math.max(across, 8);
      if (!isScrolling || input.value === before) return;
      input.value = before;
      input.dispatchEvent(new Event("input", { bubbles: true }));
    }, { passive: true });
  }

  // Loading.

  /** @type {NodeListOf<HTMLElement>} */
  const explorers = document.querySelectorAll(".explorer");
  /** @type {Map<HTMLElement, string | undefined>} The key of the data that each last asked for. */
  const wanted = new Map();

  globalThis.polycopFigure = (key, data) => {
    for (const [explorer, own] of wanted) if (own === key) start(explorer, data);
  };

  /** @param {HTMLElement} explorer */
  function load(explorer) {
    const { narrow, narrowKey, narrowSrc, ...wide } = explorer.dataset;
    const isNarrow = narrow && matchMedia(narrow).matches;
    const { key, src } = isNarrow ? { key: narrowKey, src: narrowSrc } : wide;
    if (wanted.get(explorer) === key) return;
    wanted.set(explorer, key);
    const script = document.createElement("script");
    script.src = src ?? "";
    script.onerror = () => explorer.classList.add("explorer-failed");
    document.head.append(script);
  }

  const observer = new IntersectionObserver(
    (entries) => {
      for (const { isIntersecting, target } of entries) {
        if (isIntersecting) load(/** @type {HTMLElement} */ (target));
      }
    },
    { rootMargin: "400px" },
  );
  for (const explorer of explorers) {
    observer.observe(explorer);
    explorer.querySelectorAll("input").forEach(ignoreScrolling);
    if (explorer.dataset.narrow) {
      // A phone that is turned on its side shows the wide drawing.
      matchMedia(explorer.dataset.narrow)
        .addEventListener("change", () => wanted.has(explorer) && load(explorer));
    }
    for (const event of ["pointerdown", "focusin", "input"]) {
      explorer.addEventListener(event, () => load(explorer));
    }
  }
  // The panels load lazily, since a browser with scripts needs them only to print.
  addEventListener("beforeprint", () => {
    for (const panels of document.querySelectorAll(".explorer-panels")) {
      panels.setAttribute("loading", "eager");
    }
  });
})();
