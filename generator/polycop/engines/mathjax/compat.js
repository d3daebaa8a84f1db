// Every change that Polycop makes to MathJax's internals, for bridge.js. MathJax is vendored at one
// exact version. tests/generator/engines/mathjax has a test that fails without each patch.
"use strict";

/**
 * Patch the TeX input. Call `reset` before each formula.
 * @type {typeof patchInput}
 */
const patchTex = (tex) => {
  const { TexParser, Token: { Token } } = MathJax._.input.tex;

  // MathJax counts macros for each group, which lets nested ones multiply unchecked. This method is
  // called after each token, to record its source in attributes that nothing here reads.
  const MAX_STEPS = 20000;
  let steps = 0;
  TexParser.default.prototype.updateResult = function () {
    if (++steps > MAX_STEPS) throw { id: "TooLong", message: "" };
  };

  const { handlers } = tex.parseOptions;
  const tables = ["new-Command", "new-Delimiter", "new-Environment"].map((name) =>
    handlers.retrieve(name)
  );
  // A macro could give these signs, but only a delimiter can follow \left or \right.
  tables[1].add("\\llbracket", new Token("\\llbracket", "⟦", { texClass: 4 }));
  tables[1].add("\\rrbracket", new Token("\\rrbracket", "⟧", { texClass: 5 }));
  const builtIn = tables.map((table) => new Map(table.map));

  return {
    reset() {
      // MathJax keeps a definition for the formulas that follow, which are another lesson's.
      tables.forEach((table, i) => (table.map = new Map(builtIn[i])));
      steps = 0;
      tex.reset();
    },
    // MathJax can look a name up, but has no list of them from which to suggest one.
    names(kind) {
      return [...handlers.get(kind)._configuration].flatMap(({ item }) => [
        ...(item.map?.keys() ?? []),
      ]);
    },
  };
};

/**
 * Patch the SVG output, so that it draws each glyph as a `use` element.
 * @type {typeof patchOutput}
 */
const patchSvg = (svg, adaptor, isShipped, onGlyph) => {
  const { Wrapper, Wrappers } = MathJax._.output.svg;

  // MathJax rounds each nested offset to one decimal. Their sum is rounded again in drawing.py.
  svg.fixed = (value) => String(Math.round(value * 1000) / 1000);

  // MathJax would leave a character that its font lacks to the browser, and a PDF has none.
  svg.unknownText = (text) => {
    throw { id: "NoGlyph", message: text };
  };

  // The font also lists the scripts whose files we do not ship, and would try to load those.
  const getChar = svg.font.getChar;
  svg.font.getChar = function (variant, code) {
    const file = this.variant[variant].chars[code]?.file;
    if (file && !isShipped(file)) svg.unknownText(String.fromCodePoint(code));
    return getChar.call(this, variant, code);
  };

  // A glyph is named, not drawn, so that a page or a PDF stores each outline once.
  /** @type {SvgWrapper["charNode"]} */
  Wrapper.SvgWrapper.prototype.charNode = (variant, code, path) => {
    const glyph = path && `m${svg.font.getVariant(variant).cacheID.replace("NCM-", "")}-${code}`;
    if (glyph) onGlyph(glyph, path);
    return svg.svg("use", { glyph });
  };

  // Words in \text take the prose's font, when it has all their characters. MathJax's own option
  // for that, mtextFont, needs a browser to measure and draw them.
  const textNode = Wrappers.TextNode.SvgTextNode.prototype;
  const { computeBBox, toSVG } = textNode;
  /** @type {(text: SvgWrapper) => TextRun | null} */
  const words = (text) => {
    if (text.parent.node.kind !== "mtext") return null;
    // To break a line, MathJax measures each of its parts with one node.
    const typed = text.node.getText();
    if (text.words?.[0] !== typed) {
      text.words = [typed, JSON.parse(shape(typed, text.parent.variant))];
    }
    return text.words[1];
  };
  textNode.computeBBox = function (box, recompute) {
    const run = words(this);
    if (run) [box.w, box.h, box.d] = [run.width, run.height, run.depth];
    else computeBBox.call(this, box, recompute);
  };
  textNode.toSVG = function (parents) {
    const run = words(this);
    if (!run) return toSVG.call(this, parents);
    const uses = run.glyphs.map(([glyph, x, y]) =>
      svg.svg("use", { glyph, transform: `translate(${x},${y})` })
    );
    this.dom = [adaptor.append(parents[0], svg.svg("g", {}, uses))];
  };
};

Object.assign(globalThis, { patchInput: patchTex, patchOutput: patchSvg });
