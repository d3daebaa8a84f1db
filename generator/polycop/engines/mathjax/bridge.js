// Drives MathJax for engine.py, which provides `read(file)` and `shape(text, variant)`.
// The patches that it needs are in compat.js.
"use strict";

Object.assign(globalThis, { console: { log() {}, warn() {}, error() {} } });
/** @param {string} file */
const load = (file) => (0, eval)(read(file));

const PACKAGES = [
  "newcommand",
  "ams",
  "boldsymbol",
  "mathtools",
  "textmacros",
  "upgreek",
  "cancel",
];
const COMPONENTS = [
  "startup",
  "core",
  "adaptors/liteDOM",
  "input/tex-base",
  "output/svg",
  "font/svg",
];
for (const file of COMPONENTS) load(`${file}.js`);
for (const name of ["enclose", ...PACKAGES]) load(`input/tex/extensions/${name}.js`);

const { input, output, adaptors, handlers, mathjax: { mathjax } } = MathJax._;
mathjax.asyncIsSynchronous = true;
/** @param {string} name */
const glyphFile = (name) =>
  `font/svg/dynamic/${name.slice(name.lastIndexOf("/") + 1).replace(".js", "")}.js`;
/** @param {string} name */
mathjax.asyncLoad = (name) => load(glyphFile(name));
const adaptor = adaptors.liteAdaptor.liteAdaptor();
handlers.html_ts.RegisterHTMLHandler(adaptor);

// read/parse/colours.py writes every colour with one of these two commands, in hexadecimal.
new input.tex.TokenMap.CommandMap("colours", {
  textcolor(parser, name) {
    const mathcolor = parser.GetArgument(name);
    parser.Push(parser.create("node", "mstyle", [parser.ParseArg(name)], { mathcolor }));
  },
  colorbox(parser, name) {
    const mathbackground = parser.GetArgument(name);
    const words = input.tex.ParseUtil.ParseUtil.internalMath(parser, parser.GetArgument(name));
    const padding = { width: "+.4em", height: "+.2em", depth: "+.2em", lspace: ".2em" };
    parser.Push(parser.create("node", "mpadded", words, { mathbackground, ...padding }));
  },
});
input.tex.Configuration.Configuration.create("colours", { handler: { macro: ["colours"] } });

const tex = new input.tex_ts.TeX({
  packages: ["base", "colours", ...PACKAGES],
  maxBuffer: 50000,
  // "0{,}87" is one number, to the eye and to a screen reader.
  numberPattern: /^(?:[0-9]+(?:\{,\}[0-9]+)*(?:\.[0-9]+)?|\.[0-9]+)/,
  formatError(_, error) {
    throw error;
  },
});
const svg = new output.svg_ts.SVG({
  fontData: output.fonts["mathjax-newcm"].svg_ts.MathJaxNewcmFont,
  fontCache: "none",
  linebreaks: { inline: false, lineleading: 0.45 },
});
const page = mathjax.document("", { InputJax: tex, OutputJax: svg });
svg.setDocument(page);

const patchedTex = patchInput(tex);

// Text has no way to write a caret, and \^{} would put an accent on nothing.
const CARET = "\ue000";

/**
 * @param {string} source
 * @param {boolean} display
 */
function parse(source, display) {
  patchedTex.reset();
  const item = new page.options.MathItem(source.replaceAll("\\^{}", CARET), tex, display);
  // An em of 16 pixels, on a line of 30 em, which is what `multline` fills.
  item.setMetrics(16, 16 * svg.font.params.x_height, 16 * 30, 1);
  item.root = tex.compile(item, page);
  if (source.includes("\\^{}")) {
    item.root.walkTree((node) => {
      if (!node.isToken) return;
      for (const text of node.childNodes) text.setText(text.getText().replaceAll(CARET, "^"));
    });
  }
  return item;
}

/**
 * The names of every "macro" or "environment" in force, as JSON.
 * @param {string} kind
 */
function known(kind) {
  return JSON.stringify(patchedTex.names(kind));
}

// Drawing

/** @type {Record<string, string>} The paths of this formula's glyphs that Python has not had. */
let outlines = {};
/** @type {Set<string>} */
const sent = new Set();
/** @type {SvgNode | null} This formula's outermost table. */
let table = null;
/** @type {number[]} Those of its rows. */
let baselines = [];

patchOutput(svg, adaptor, (file) => Boolean(read(glyphFile(file))), (glyph, path) => {
  if (!sent.has(glyph)) outlines[glyph] = path;
});

/**
 * Lists the leaves of MathJax's drawing, each with its scale and position. See drawing.Mark.
 * @param {SvgNode} node
 * @param {number} sx
 * @param {number} sy
 * @param {number} x
 * @param {number} y
 * @param {number[] | null} clip
 * @param {string} colour
 * @param {unknown[][]} marks
 */
function flatten(node, sx, sy, x, y, clip, colour, marks) {
  const { kind, attributes } = node;
  if (attributes.fill?.startsWith("#")) colour = attributes.fill;
  if (attributes.transform) {
    for (const step of attributes.transform.split(")")) {
      const [name, values] = step.split("(");
      if (!values) continue;
      const [a, b] = values.split(/[ ,]+/);
      if (name.endsWith("translate")) {
        x += sx * +a;
        y += sy * +(b ?? 0);
      } else if (name.endsWith("scale")) {
        sx *= +a;
        sy *= +(b ?? a);
      } else throw { id: "Undrawable", message: "" };
    }
  }
  if (attributes["data-mml-node"] === "mtr" && node.parent === (table ??= node.parent)) {
    baselines.push(y);
  }
  if (kind === "use") {
    if (attributes.glyph) marks.push([attributes.glyph, sx, sy, x, y, clip, null, colour]);
    return marks;
  }
  if (kind === "svg") {
    // A window on the stretched middle of a bracket or an arrow.
    const [left, bottom, width, height] = attributes.viewBox.split(" ").map(Number);
    x += sx * +attributes.x;
    y += sy * +attributes.y;
    clip = [x, y, x + sx * width, y + sy * height];
    x -= sx * left;
    y -= sy * bottom;
  } else if (kind === "rect" || kind === "line") {
    const name = attributes["data-bgcolor"] ? "ground" : kind;
    marks.push([name, sx, sy, x, y, null, rule(attributes), colour]);
  } else if (kind !== "g") throw { id: "Undrawable", message: "" };
  for (const child of node.children) flatten(child, sx, sy, x, y, clip, colour, marks);
  return marks;
}

/**
 * The ends, the stroke width and the dashing of a line or a rectangle.
 * @param {Record<string, string>} a The attributes of its element.
 */
function rule(a) {
  const [x, y] = [+(a.x ?? a.x1 ?? 0), +(a.y ?? a.y1 ?? 0)];
  const ends = "x2" in a ? [+a.x2, +a.y2] : [x + +a.width, y + +a.height];
  const ofTable = a["data-line"] || a["data-frame"];
  const stroke = ofTable ? 45 : "x2" in a || a.fill === "none" ? +a["stroke-width"] : 0;
  return [x, y, ...ends, stroke, /dashed|dotted/.test(a.class ?? "")];
}

// The parsed formula, for MathML and plain text. See tree.MathNode.

const MAX_DEPTH = 100;
const KEPT = ["mathvariant", "linethickness", "notation", "accent"];

/**
 * The text that stands for a space.
 * @param {Record<string, string>} attributes
 */
function blank({ width, linebreak }) {
  if (linebreak === "newline") return "; ";
  const size = parseFloat(width);
  return size > 0.2 ? " " : size > 0 ? "\u202f" : "";
}

/**
 * @param {MmlNode} node
 * @param {number} depth
 * @returns {unknown[]}
 */
function describe(node, depth) {
  if (depth > MAX_DEPTH) throw { id: "TooDeep", message: "" };
  const explicit = node.attributes.attributes;
  /** @type {Record<string, string>} */
  const attributes = {};
  for (const name of KEPT) {
    if (Object.hasOwn(explicit, name)) attributes[name] = String(explicit[name]);
  }
  if (node.kind === "mspace") return [node.kind, {}, [], blank(explicit), 0];
  if (node.isToken) return [node.kind, attributes, [], node.getText(), node.texClass ?? 0];
  const children = node.childNodes.map((child) => describe(child, depth + 1));
  return [node.kind, attributes, children, "", node.texClass ?? 0];
}

/** In em. A wider formula would be printed in type of under 8 points. */
const WIDEST = 50;
/** In em, the lines that it is broken into. */
const BROKEN = 34;

/**
 * A Layout or a TexError of engine.py, as JSON.
 * @param {string} source
 * @param {boolean} display
 * @param {number} room In em, the lines to break it into. With 0, only the widest are broken.
 */
function typeset(source, display, room) {
  try {
    const item = parse(source, display);
    item.root.setTeXclass(null);
    const tree = describe(item.root, 0);
    [outlines, table, baselines] = [{}, null, []];
    Object.assign(svg, {
      math: item,
      container: svg.svg("g"),
      pxPerEm: 16,
      nodeMap: new Map(),
    });
    item.root.attributes.set("overflow", "overflow");
    const breaks = room > 0 && room < Infinity;
    // A phone can scroll what will not break well. Paper cannot, but must lose no words.
    const whole = (breaks ? unbreakable(item.root) : [])
      .filter((part) => room < BROKEN || (!/^mt(able|d)$/.test(part.kind) && hasWords(part)));
    if (breaks) {
      svg.containerWidth = undefined;
      breakBetweenStatements(svg.factory.wrap(item.root), room);
      whole.forEach(forbidBreaks);
      item.root.attributes.set("overflow", "linebreak");
    }
    svg.containerWidth = breaks ? room : undefined;
    const root = svg.factory.wrap(item.root);
    const { w, h, d } = root.getOuterBBox();
    if (display && !room && w > WIDEST) return typeset(source, display, BROKEN);
    if (whole.some((part) => isBroken(svg.nodeMap.get(part)))) {
      return typeset(source, display, Infinity);
    }
    root.toSVG([svg.container]);
    const marks = flatten(svg.container, 1, 1, 0, 0, null, "", []);
    for (const glyph in outlines) sent.add(glyph);
    const box = { width: w, height: h, depth: d };
    return JSON.stringify({ type: "Layout", ...box, marks, outlines, tree, baselines });
  } catch (thrown) {
    const error = /** @type {{ id?: string, message: string }} */ (thrown);
    const overflow = /call stack|stack overflow/i.test(error.message);
    return JSON.stringify({
      type: "TexError",
      id: error.id ?? (overflow ? "TooDeep" : "Undrawable"),
      message: error.message,
    });
  }
}

// What engine.py calls.
Object.assign(globalThis, { known, typeset });
