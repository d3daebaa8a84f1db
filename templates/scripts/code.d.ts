// Types of the scripts that run code in the page. Only `deno check` reads this file.

/** What write/editors.py says of one piece of code to complete. */
interface Exercise {
  /** Names the student's copy, within the lesson. */
  key: string;
  /** Changes when the author changes the code, but not with its language. */
  shape: string;
  /** The code that runs first, and whether it may fail. */
  before: [code: string, mayFail: boolean][];
  checks: string;
  /** The address of each file, by the name under which the code opens it. */
  files: Record<string, string>;
  /** The addresses of the worker's script, and of Pyodide's folder. */
  worker: string;
  python: string;
  words: Record<string, string>;
}

type RunRequest = Pick<Exercise, "before" | "checks" | "files" | "python"> & { code: string };

/** What write/student/browser.py gives back. */
interface RunOutcome {
  /** The lines that still hold `...`. */
  gaps: number[];
  checks?: { passed: number; count: number; message: string };
  error?: { text: string; lines: number[]; lacksLibrary: boolean };
}

/** Each is also the name of the words that explain it. */
type RunFailure = "offline" | "old_browser" | "crashed";

type WorkerMessage =
  | { kind: "loading" | "running" }
  | { kind: "output"; text: string; isCut: boolean }
  | { kind: "outcome"; outcome: RunOutcome }
  | { kind: "failure"; failure: RunFailure };

/** From saved.js. Where storage is refused, it keeps nothing. */
declare const polycopSaved: {
  get(name: string): Record<string, string> | undefined;
  set(name: string, value?: Record<string, string>): void;
};

/** From editor.js. */
declare function polycopEditor(words: Record<string, string>): {
  element: HTMLElement;
  field: HTMLTextAreaElement;
  /** Draws the field's text again, with these lines marked. */
  draw(marked?: number[]): void;
};

/** Python's sources by their paths, which write/editors.py puts before the worker's script. */
declare const modules: Record<string, string>;
