// A plain text field over a coloured copy of its text, so that selecting, undoing, dictating and
// screen readers all work as they do elsewhere. Tab is left alone: it moves the focus.

/** @param {Record<string, string>} words */
// deno-lint-ignore no-unused-vars
function polycopEditor(words) {
  const INDENT = "    ";
  const KEYWORDS = "False None True and as assert break class continue def del elif else except " +
    "finally for from global if import in is lambda nonlocal not or pass raise return try while " +
    "with yield";
  // The groups are named after the classes of write/code.py.
  const TOKEN = new RegExp(
    [
      /(?<c>#.*)/.source,
      /(?<s>"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)/.source,
      /(?<m>\d[\d_]*\.?\d*(?:e[-+]?\d+)?)/.source,
      `(?<k>(?:${KEYWORDS.replaceAll(" ", "|")})(?![\\p{L}\\d_]))`,
      /(?<gap>\.\.\.)|[\p{L}_][\p{L}\d_]*|[^]/u.source,
    ].join("|"),
    "gu",
  );

  const element = Object.assign(document.createElement("div"), { className: "editor-text" });
  const copy = document.createElement("pre");
  const field = document.createElement("textarea");
  copy.setAttribute("aria-hidden", "true");
  const attributes = {
    "aria-label": words.label,
    "aria-description": words.keys,
    // These also keep a phone from curling quotes.
    spellcheck: "false",
    autocapitalize: "off",
    autocorrect: "off",
    autocomplete: "off",
    translate: "no",
  };
  for (const [name, value] of Object.entries(attributes)) field.setAttribute(name, value);
  element.append(copy, field);

  /** @param {number[]} marked */
  const draw = (marked = []) => {
    const lines = [document.createElement("div")];
    for (const token of field.value.matchAll(TOKEN)) {
      const className = Object.keys(token.groups ?? {}).find((name) => token.groups?.[name]);
      token[0].split("\n").forEach((textContent, rank) => {
        if (rank) lines.push(document.createElement("div"));
        const span = className && document.createElement("span");
        lines[lines.length - 1].append(
          span ? Object.assign(span, { className, textContent }) : textContent,
        );
      });
    }
    for (const number of marked) lines[number - 1]?.classList.add("marked");
    copy.replaceChildren();
    for (const line of lines) copy.append(line);
    copy.normalize();
  };

  /** @type {(start: number, end: number, text: string) => void} */
  const replace = (start, end, text) => {
    field.setSelectionRange(start, end);
    // Only this old command lets the edit be undone.
    if (!document.execCommand(text ? "insertText" : "delete", false, text)) {
      field.setRangeText(text, start, end, "end");
      field.dispatchEvent(new Event("input"));
    }
  };
  /** @param {number} position */
  const lineStart = (position) => field.value.slice(0, position).lastIndexOf("\n") + 1;

  // A phone's keyboard does not say which key was pressed, but it says what the key does.
  field.addEventListener("beforeinput", (event) => {
    const { selectionStart: start, selectionEnd: end, value } = field;
    const line = value.slice(lineStart(start), start);
    if (!event.cancelable || event.isComposing) return;
    if (event.inputType === "insertLineBreak") {
      const indent = line.match(/^ */)?.[0] + (/^[^#]*:\s*$/.test(line) ? INDENT : "");
      if (!indent) return;
      event.preventDefault();
      replace(start, end, "\n" + indent);
    } else if (event.inputType === "deleteContentBackward" && start === end && /^ +$/.test(line)) {
      event.preventDefault();
      replace(start - (line.length % INDENT.length || INDENT.length), end, "");
    }
  });
  field.addEventListener("keydown", (event) => {
    // Windows reports AltGr, with which some keyboards type brackets, as Ctrl and Alt.
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !/^[[\]]$/.test(event.key)) return;
    event.preventDefault();
    const { selectionStart, selectionEnd, value } = field;
    const start = lineStart(selectionStart);
    const end = (value + "\n").indexOf("\n", Math.max(selectionEnd - 1, selectionStart));
    const old = value.slice(start, end);
    const text = event.key === "]" ? old.replace(/^/gm, INDENT) : old.replace(/^ {1,4}/gm, "");
    if (text !== old) replace(start, end, text);
    if (selectionStart !== selectionEnd) field.setSelectionRange(start, start + text.length);
  });
  field.addEventListener("input", () => draw());
  return { element, field, draw };
}
