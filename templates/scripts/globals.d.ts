// Types of what the scripts share, and of the data that Polycop writes for them.
// Only `deno check` reads this file.

/** The interface's words in the page's language. site.js reads them from base.html. */
declare const polycopWords: Record<string, string>;

/** Called by each page's search.js, with the page's title and its sections. */
declare function polycopSearch(
  page: [title: string, sections: [anchor: string, heading: string, text: string][]],
): void;

/** Called by the data file of each figure with sliders. */
declare function polycopFigure(key: string, data: FigureData): void;

/** A section of a lesson or an entry of the glossary, as search.js indexes it. */
interface SearchSection {
  id: number;
  address: string;
  lesson: string;
  title: string;
  text: string;
}

/** The part of the MiniSearch library that search.js uses. */
declare class MiniSearch {
  constructor(options: {
    fields: (keyof SearchSection)[];
    tokenize(text: string): string[];
    processTerm(term: string): string;
  });
  addAll(sections: SearchSection[]): void;
  search(query: string, options: {
    combineWith: "AND" | "OR";
    boost: Record<string, number>;
    prefix(term: string): boolean;
    fuzzy(term: string): number;
  }): { id: number; terms: string[] }[];
}

/** How a language writes numbers. */
interface NumberStyle {
  decimal: string;
  thousands: string;
  percent: string;
  /** The fewest digits that are grouped by thousands. */
  group_from: number;
}

/** A figure with sliders, as engines/matplotlib/sliders writes it. */
type FigureData = StoredFigure | LiveFigure;

interface SliderFigure {
  /** The drawing, with an empty last group that receives the pieces. */
  svg: string;
  /** For each slider, the label of each step. */
  sliders: string[][];
}

/** A figure that the build drew at every position of its sliders. */
interface StoredFigure extends SliderFigure {
  live?: null;
  /** Fragments of SVG. */
  pieces: string[];
  /** For each position, the indices of its pieces. */
  frames: number[][];
  /** For each position, the text of each read-out. */
  readouts: string[][];
}

/** A figure that the browser computes from a graph of formulas. */
interface LiveFigure extends SliderFigure {
  pieces: (string | Mark)[];
  live: {
    nodes: GraphNode[];
    /** For each slider, the value of each step. */
    values: number[][];
    readouts: { node: number; pattern: string }[];
    style: NumberStyle;
  };
}

/**
 * "slider" and its index, "constant" and its values (as text where JSON has no such number),
 * or an operation and the indices of earlier nodes.
 */
type GraphNode = [name: string, ...inputs: (number | string | (number | string)[])[]];

/** A curve, markers or a band. `x`, `y`, `base` and `where` are indices of nodes. */
type Mark =
  & {
    /** SVG in which "@" stands for the shapes. */
    template: string;
    /** From data to SVG coordinates, for x and for y. */
    scales: { log: boolean; slope: number; origin: number }[];
    /** The id of the marker's shape. */
    marker?: string;
    x: number;
    y: number;
  }
  & ({ base: number; where: number } | { marker?: string });
