// Types of what the scripts share, and of the data that Polycop writes for them.
// Only `deno check` reads this file.

/** The interface's words in the page's language. site.js reads them from base.html. */
declare const polycopWords: Record<string, string>;

/** Called by each page's search.js, with the page's title and its sections. */
declare function polycopSearch(
  page: [
    title: string,
    sections: [anchor: string, heading: string, text: string, details?: Partial<SearchDetails>][],
  ],
): void;

/** Called by the data file of each figure with sliders. */
declare function polycopFigure(key: string, data: FigureData): void;

/** From search-words.js. */
declare const polycopSpelling: {
  WORD: RegExp;
  words(text: string): string[];
  fold(word: string): string;
  stem(word: string): string;
  sound(word: string): string;
  isGreek(word: string): boolean;
  isNear(one: string, other: string, slips: number): boolean;
  swaps(word: string): string[];
  bestPassage(passages: string[][], wanted: string[]): Record<"index" | "found" | "pairs", number>;
};

/** From search-index.js. */
declare function polycopIndex(
  sections: SearchSection[],
  opening: string,
): (query: string) => SearchResults;

/** From search-match.js. */
declare function polycopShowMatch(anchor: string, stems: string[]): void;

/** What write/search.py tells of a section, beyond its words. */
interface SearchDetails {
  /** Its heading, then the phrases that it sets apart. For a term: itself, then its translations. */
  names: string[];
  ids: string[];
  /** Whether it is mostly exercises and quizzes. */
  practice?: boolean;
  /** Whether it is an entry of the glossary. */
  term?: boolean;
  /** The addresses of the places that teach such a term, best first. */
  taught: string[];
}

/** A section of a page, or an entry of the glossary. */
interface SearchSection extends SearchDetails {
  page: string;
  anchor: string;
  lesson: string;
  title: string;
  /** One passage to a line. */
  text: string;
}

/** A section while it is ranked. `share` is how much of the query it has, from 0 to 1. */
interface SearchHit {
  id: number;
  score: number;
  share: number;
  stems: string[];
}

interface SearchResults {
  /** Whether no section has all the words. */
  isPartial: boolean;
  /** Best first, each with the stems that it matched. */
  hits: { section: SearchSection; stems: string[] }[];
}

interface Tokenizer {
  tokenize(text: string): string[];
  processTerm(term: string): string;
}

/** The part of the MiniSearch library that search-index.js uses. */
declare class MiniSearch {
  constructor(options: Tokenizer & { fields: string[] });
  addAll(documents: { id: number }[]): void;
  search(
    query: string,
    options: Tokenizer & { boost: Record<string, number> },
  ): { id: number; score: number }[];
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
