// What the scripts of a deck share. Only `deno check` reads this file.

/** A slide, from 0, and how many of its steps are shown. */
interface DeckPosition {
  index: number;
  step: number;
}

interface Deck {
  slides: HTMLElement[];
  /** By the names that buttons give in `data-does`. */
  actions: Record<string, (() => unknown) | undefined>;
  position(): DeckPosition;
  /** Where the next key press leads. Null at the end. */
  next(): DeckPosition | null;
  show(wanted: DeckPosition): void;
  /** Display a slide, or a copy of one, as it stands at a step. */
  reveal(slide: HTMLElement, step: number): void;
}

/** From one window of a deck to the other. It never holds a note. */
interface DeckMessage {
  /** The address of the deck's folder. */
  deck: string;
  at?: DeckPosition;
  sliders?: string[];
  /** The sender asks for the position. */
  isNew?: boolean;
  isLeaving?: boolean;
}

// deno-lint-ignore no-var
declare var polycopDeck: Deck;

interface HTMLElement {
  webkitRequestFullscreen?(): void;
}

interface Document {
  webkitFullscreenElement?: Element;
  webkitExitFullscreen?(): void;
}
