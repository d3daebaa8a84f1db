// Types of what bridge.js and compat.js use: two functions of engine.py, and MathJax, whose
// package ships no types. Only `deno check` reads this file.

/** The text of a file of vendor/mathjax. */
declare function read(file: string): string;
/** A TextRun, or null if the prose's font lacks a character, as JSON. */
declare function shape(text: string, variant: string): string;

/** These two are in compat.js. */
declare function patchInput(tex: TexInput): { reset(): void; names(kind: string): string[] };
declare function patchOutput(
  svg: SvgOutput,
  adaptor: Adaptor,
  isShipped: (file: string) => boolean,
  onGlyph: (name: string, path: string) => void,
): void;

interface TextRun {
  width: number;
  height: number;
  depth: number;
  glyphs: [glyph: string, x: number, y: number][];
}

/** A node of the parsed formula. */
interface MmlNode {
  kind: string;
  isToken: boolean;
  isInferred: boolean;
  texClass: number | null;
  attributes: { attributes: Record<string, string>; set(name: string, value: string): void };
  childNodes: MmlNode[];
  getText(): string;
  setText(text: string): void;
  setTeXclass(previous: MmlNode | null): void;
  walkTree(visit: (node: MmlNode) => void): void;
}

/** An element of the drawing. A length may also be a number, which converts as its text does. */
interface SvgNode {
  kind: string;
  attributes: Record<string, string>;
  children: SvgNode[];
  parent: SvgNode | null;
}

interface BoundingBox {
  /** The spaces to its left and right. */
  L: number;
  R: number;
  w: number;
  h: number;
  d: number;
}

/** What measures and draws one MmlNode. */
interface SvgWrapper {
  childNodes: SvgWrapper[];
  breakCount: number;
  node: MmlNode;
  parent: SvgWrapper;
  variant: string;
  dom: SvgNode[];
  /** Added by compat.js. */
  words?: [text: string, run: TextRun | null];
  charNode(variant: string, code: string, path: string): SvgNode;
  computeBBox(this: SvgWrapper, box: BoundingBox, recompute: boolean): void;
  getOuterBBox(): BoundingBox;
  toSVG(this: SvgWrapper, parents: SvgNode[]): void;
}

interface SvgFont {
  params: { x_height: number };
  variant: Record<string, { chars: Record<number, { file?: string } | undefined> }>;
  getChar(this: SvgFont, variant: string, code: number): unknown;
  getVariant(variant: string): { cacheID: string };
}

interface SvgOutput {
  container: SvgNode;
  factory: { wrap(node: MmlNode): SvgWrapper };
  containerWidth: number | undefined;
  nodeMap: { get(node: MmlNode): SvgWrapper };
  font: SvgFont;
  fixed(value: number): string;
  setDocument(document: MathDocument): void;
  svg(kind: string, attributes?: Record<string, string>, children?: SvgNode[]): SvgNode;
  unknownText(text: string): void;
}

/** Macros, delimiters or environments, by name. */
interface TokenTable {
  map: Map<string, unknown>;
  add(name: string, token: unknown): void;
}

interface TexInput {
  parseOptions: {
    handlers: {
      get(kind: string): { _configuration: Iterable<{ item: Partial<TokenTable> }> };
      retrieve(name: string): TokenTable;
    };
  };
  compile(item: MathItem, document: MathDocument): MmlNode;
  reset(): void;
}

interface TexParser {
  GetArgument(command: string): string;
  ParseArg(command: string): MmlNode;
  Push(node: MmlNode): void;
  create(type: "node", kind: string, children: MmlNode[], attributes: object): MmlNode;
}

interface MathItem {
  root: MmlNode;
  setMetrics(em: number, ex: number, width: number, scale: number): void;
}

interface MathDocument {
  options: { MathItem: new (source: string, input: TexInput, display: boolean) => MathItem };
}

interface Adaptor {
  append(parent: SvgNode, child: SvgNode): SvgNode;
}

declare const MathJax: {
  _: {
    adaptors: { liteAdaptor: { liteAdaptor(): Adaptor } };
    handlers: { html_ts: { RegisterHTMLHandler(adaptor: Adaptor): void } };
    input: {
      tex: {
        Configuration: { Configuration: { create(name: string, settings: object): void } };
        ParseUtil: { ParseUtil: { internalMath(parser: TexParser, text: string): MmlNode[] } };
        TokenMap: {
          CommandMap: new (
            name: string,
            commands: Record<string, (parser: TexParser, command: string) => void>,
          ) => object;
        };
        TexParser: { default: { prototype: { updateResult(): void } } };
        Token: { Token: new (name: string, sign: string, options: { texClass: number }) => object };
      };
      tex_ts: {
        TeX: new (options: {
          packages: string[];
          maxBuffer: number;
          numberPattern: RegExp;
          formatError(input: TexInput, error: unknown): void;
        }) => TexInput;
      };
    };
    mathjax: {
      mathjax: {
        asyncIsSynchronous: boolean;
        asyncLoad(name: string): void;
        document(html: string, options: { InputJax: TexInput; OutputJax: SvgOutput }): MathDocument;
      };
    };
    output: {
      fonts: Record<string, { svg_ts: { MathJaxNewcmFont: unknown } }>;
      svg: {
        Wrapper: { SvgWrapper: { prototype: SvgWrapper } };
        Wrappers: { TextNode: { SvgTextNode: { prototype: SvgWrapper } } };
      };
      svg_ts: { SVG: new (options: Record<string, unknown>) => SvgOutput };
    };
  };
};

// breaks.js
declare function breakBetweenStatements(root: SvgWrapper, room: number): void;
declare function unbreakable(node: MmlNode): MmlNode[];
declare function forbidBreaks(part: MmlNode): void;
declare function isBroken(wrapper: SvgWrapper): boolean;
declare function hasWords(node: MmlNode): boolean;
