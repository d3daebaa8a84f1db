// Where a long formula may be broken into lines. bridge.js calls these.
"use strict";

/**
 * Starts a line at each \quad after which the next statement would not fit. Left alone, MathJax
 * fills the line, and parts that statement at its "=".
 * @param {SvgWrapper} root
 * @param {number} room
 */
function breakBetweenStatements(root, room) {
  /** @type {{ space: MmlNode | null, gap: number, width: number }[]} */
  const statements = [{ space: null, gap: 0, width: 0 }];
  for (const part of root.childNodes[0].childNodes) {
    const { w, L, R } = part.getOuterBBox();
    const last = statements[statements.length - 1];
    let node = part.node;
    while ((node.kind === "mstyle" || node.isInferred) && node.childNodes.length === 1) {
      node = node.childNodes[0];
    }
    if (node.kind !== "mspace" || w < 1) last.width += L + w + R;
    else if (last.width) statements.push({ space: node, gap: w, width: 0 });
    else node.attributes.set("width", "0");
  }
  let used = 0;
  for (const { space, gap, width } of statements) {
    used += gap + width;
    if (!space || !width || used <= room) continue;
    space.attributes.set("linebreak", "newline");
    delete space.attributes.attributes.width;
    used = width;
  }
}

/**
 * The parts that would read as something else on two lines: fractions, matrices, cases, and the
 * left-hand sides of aligned equations.
 * @param {MmlNode} node
 * @param {boolean} isAlone Whether it is the whole formula.
 * @returns {MmlNode[]}
 */
function unbreakable(node, isAlone = true) {
  const { kind, childNodes: children } = node;
  if (node.isToken) return [];
  const isAligned = node.attributes.attributes.columnalign?.startsWith("right left");
  const isColumn = children.every((row) => row.childNodes.length === 1);
  if (kind === "mtable" && isAlone && (isAligned || isColumn)) {
    return children.flatMap(({ childNodes: cells }) =>
      cells.flatMap((cell, n) => (n % 2 || cells.length === 1 ? unbreakable(cell, false) : [cell]))
    );
  }
  if (!["math", "inferredMrow", "mrow", "mstyle", "TeXAtom", "mtd"].includes(kind)) return [node];
  // A full stop may follow the aligned lines.
  const others = children.filter((child) => !(child.isToken && /^[.,;]?$/.test(child.getText())));
  return children.flatMap((child) => unbreakable(child, isAlone && others.length === 1));
}

/**
 * @param {MmlNode} node
 * @returns {boolean}
 */
function hasWords(node) {
  return node.isToken ? node.kind === "mtext" : node.childNodes.some(hasWords);
}

/** @param {MmlNode} part */
function forbidBreaks(part) {
  part.walkTree((node) => {
    if (node.kind === "mo" || node.kind === "mspace") node.attributes.set("linebreak", "nobreak");
  });
}

/**
 * MathJax breaks words in a formula whatever it is told, and in a fraction drops all but a line.
 * @param {SvgWrapper} wrapper
 * @returns {boolean}
 */
function isBroken(wrapper) {
  return wrapper.breakCount > 0 || wrapper.childNodes.some(isBroken);
}

Object.assign(globalThis, {
  breakBetweenStatements,
  unbreakable,
  hasWords,
  forbidBreaks,
  isBroken,
});
