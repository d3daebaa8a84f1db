// Rank a course's sections for a query. The one that teaches the notion comes first.

/**
 * @param {SearchSection[]} sections In the course's order.
 * @param {string} opening Words to ignore at the start of a query, as in "what is a".
 * @returns {(query: string) => SearchResults}
 */
// deno-lint-ignore no-unused-vars
const polycopIndex = (sections, opening) => {
  const { words, fold, stem, sound, isGreek, isNear, swaps, bestPassage } = polycopSpelling;
  const MAX_QUERY_WORDS = 12;
  const BOOST = { title: 3, names: 2, text: 1, ids: 0.5, lesson: 0.3 };
  // The best match in the text is worth 1. These are added to it, at most.
  const [TAUGHT, ENTRY, HEADING, MARKED, PHRASE, EARLIEST] = [4, 2, 1, 0.8, 0.5, 0.3];
  const PRACTICE = 0.4;
  const openers = words(opening).map(fold);
  /** @param {string} text */
  const stems = (text) => words(text).map(stem);

  /** Every folded word of the course. */
  const vocabulary = /** @type {Set<string>} */ (new Set());
  /** Those that it writes in capitals, as acronyms are. */
  const capitals = /** @type {Set<string>} */ (new Set());
  const library = new MiniSearch({
    fields: Object.keys(BOOST),
    tokenize: words,
    processTerm: (word) => {
      vocabulary.add(fold(word));
      if (word === word.toUpperCase()) capitals.add(fold(word));
      return stem(word);
    },
  });
  library.addAll(sections.map((one, id) => ({
    ...one,
    id,
    names: one.names.join(" "),
    // Ids are often in English whatever the language. Their prefix says only what they are on.
    ids: [one.anchor, ...one.ids].map((name) => name.replace(/^\w+-/, "")).join(" "),
  })));
  const passages = sections.map((one) => one.text.split("\n").map(stems));
  const owners = new Map(
    sections.flatMap((one, id) =>
      [one.anchor, ...one.ids].map((name) => [`${one.page}#${name}`, id])
    ),
  );

  /** @type {Map<string, Map<number, number>>} */
  const scored = new Map();
  /**
   * The score of each section that has a stem.
   * @param {string} term
   */
  const having = (term) => {
    const options = { boost: BOOST, tokenize: () => [term], processTerm: () => term };
    const found = scored.get(term) ??
      new Map(library.search(term, options).map(({ id, score }) => [id, score]));
    scored.set(term, found);
    return found;
  };
  /** @param {string} term */
  const rarity = (term) => Math.log(1 + sections.length / Math.max(having(term).size, 1));
  /** @param {number[]} values */
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  /** @param {string} term */
  const isCommon = (term) => term.length < 5 && having(term).size > sections.length / 4 + 2;

  const names = sections.flatMap((section, id) =>
    section.names.map((name, rank) => {
      const parts = words(name);
      return { id, rank, stems: parts.map(stem), initials: parts.map((part) => fold(part)[0]) };
    })
  );

  /**
   * An acronym has a name's initials, in order. It may skip short words, and one other inside.
   * @type {(word: string, name: typeof names[number]) => boolean}
   */
  const isAcronym = (word, { initials, stems }) => {
    if (word.length < 2 || word[0] !== initials[0] || word.at(-1) !== initials.at(-1)) return false;
    let [matched, skipped] = [0, 0];
    initials.forEach((letter, at) => {
      if (letter === word[matched]) matched++;
      else if (stems[at].length > 3) skipped++;
    });
    return matched === word.length && skipped <= Number(word.length > 2);
  };

  /**
   * The stems that a folded word may stand for, each with a weight of up to 1.
   * @param {string} word
   */
  const meanings = (word) => {
    const isKnown = vocabulary.has(word) || isGreek(word);
    /** @type {Map<string, number>} */
    const found = new Map();
    /** @type {(other: string, weight: number) => void} */
    const add = (other, weight) => {
      const term = stem(other);
      if (having(term).size) found.set(term, Math.max(found.get(term) ?? 0, weight));
    };
    add(word, 1);
    // Another number is no slip.
    if (/\d/.test(word)) return found;
    for (const other of swaps(word)) {
      if (isKnown ? vocabulary.has(other) : other.length > 1) add(other, isKnown ? 0.4 : 0.95);
    }
    for (const other of word.length > 2 ? vocabulary : []) {
      if (other.startsWith(word)) add(other, isKnown ? 0.3 : 0.85);
      if (word.length < 4) continue;
      if (sound(other) === sound(word)) add(other, isKnown ? 0.5 : 0.95);
      else if (!isKnown && isNear(word, other, 1)) add(other, 0.8);
      // Some words drop a vowel as they are inflected: параметър, параметри.
      else if (stem(word).length > 6 && isNear(stem(word), stem(other), 1)) add(other, 0.5);
    }
    for (const other of !found.size && word.length > 5 ? vocabulary : []) {
      if (isNear(sound(word), sound(other), word.length > 7 ? 2 : 1)) add(other, 0.7);
    }
    return found;
  };

  /**
   * The query's folded words, joined and split as the course does: over-fitting, crossvalidation.
   * @param {string} query
   */
  const wordsOf = (query) => {
    /** @type {string[]} */
    const found = [];
    const typed = words(query.replaceAll("^", "")).slice(0, MAX_QUERY_WORDS).map(fold);
    const start = typed.findIndex((word) => !openers.includes(word));
    for (const word of typed.slice(Math.max(start, 0))) {
      const joined = fold(found.at(-1) + word);
      if (found.length && joined.length > 5 && vocabulary.has(joined)) {
        found.splice(-1, 1, joined);
      } else {
        const halves = [...word].map((_, at) => [word.slice(0, at), word.slice(at)]).find((two) =>
          two.every((half) => half.length > 2 && having(stem(half)).size)
        );
        found.push(...(halves && !meanings(word).size ? halves : [word]));
      }
    }
    return found;
  };

  /** @param {SearchHit} hit */
  const hasAll = (hit) => hit.share > 0.999;
  /** @param {string[]} query */
  const rank = (query) => {
    const meant = query.map(meanings);
    const weights = meant.map((terms) =>
      terms.size ? rarity([...terms].sort((a, b) => b[1] - a[1])[0][0]) : rarity("")
    );
    /** @type {Map<number, SearchHit>} */
    const hits = new Map();
    /** @param {number} id */
    const hit = (id) => {
      const found = hits.get(id) ?? { id, score: 0, share: 0, stems: [] };
      hits.set(id, found);
      return found;
    };

    // Words such as "the" are not required, unless there is no other.
    const commons = query.map((word) => isCommon(stem(word)));
    const needs = weights.map((weight, at) => commons[at] && commons.includes(false) ? 0 : weight);
    meant.forEach((terms, at) => {
      /** @type {Map<number, {term: string, score: number}>} */
      const best = new Map();
      for (const [term, weight] of terms) {
        // A rare word that resembles the query must not outrank the word itself.
        const scale = weight * Math.min(weights[at] / rarity(term), 1);
        for (const [id, score] of having(term)) {
          if (scale * score > (best.get(id)?.score ?? 0)) {
            best.set(id, { term, score: scale * score });
          }
        }
      }
      for (const [id, { term, score }] of best) {
        hit(id).score += score;
        hit(id).share += needs[at] / sum(needs);
        hit(id).stems.push(term);
      }
    });
    // An entry is short and repeats its term, which would set the scale for all sections.
    for (const one of hits.values()) one.score *= sections[one.id].term ? 0.5 : 1;
    const top = Math.max(0, ...[...hits.values()].map((one) => one.score));
    for (const one of hits.values()) {
      const { pairs } = bestPassage(passages[one.id], one.stems);
      one.score = one.score / top + PHRASE * (pairs / Math.max(query.length - 1, 1)) ** 2;
    }
    // A notion or a symbol is taught by the first section that has much to say of it.
    const [earliest] = [...hits.values()]
      .filter((one) => hasAll(one) && one.score > 0.7 && !sections[one.id].practice)
      .sort((a, b) => a.id - b.id);
    if (earliest) earliest.score += EARLIEST;

    const [first] = query;
    const mayBeAcronym = query.length === 1 && (capitals.has(first) || !vocabulary.has(first));
    /**
     * From 0 to 1: how much of the query is in a name, and how much of the name in the query.
     * @param {typeof names[number]} name
     */
    const likeness = (name) => {
      if (mayBeAcronym && isAcronym(first, name)) return sections[name.id].term ? 0.9 : 0.7;
      const asked = meant.map((terms) => Math.max(...name.stems.map((one) => terms.get(one) ?? 0)));
      if (!asked.some((weight) => weight > 0)) return 0;
      const given = name.stems.filter((one) => meant.some((terms) => terms.has(one)));
      const ofQuery = sum(asked.map((weight, at) => weight * weights[at])) / sum(weights);
      return ofQuery ** 2 * sum(given.map(rarity)) / sum(name.stems.map(rarity));
    };
    /** @type {Map<number, number>} */
    const bonuses = new Map();
    /** @type {(id: number, bonus: number, alike: number, stems: string[]) => void} */
    const reward = (id, bonus, alike, stems) => {
      if (bonus * alike <= (bonuses.get(id) ?? 0)) return;
      bonuses.set(id, bonus * alike);
      // A translation or an acronym stands for words that the query lacks.
      if (alike > 0.6) Object.assign(hit(id), { share: 1, stems });
    };
    let translated = { alike: 0.6, term: "" };
    for (const name of names) {
      const alike = likeness(name);
      if (!alike) continue;
      const section = sections[name.id];
      reward(name.id, section.term ? ENTRY : name.rank ? MARKED : HEADING, alike, name.stems);
      section.taught.forEach((address, order) => {
        const id = owners.get(address);
        if (id !== undefined) reward(id, TAUGHT * 0.7 ** order, alike, stems(section.title));
      });
      if (section.term && alike > translated.alike) translated = { alike, term: section.title };
    }
    for (const one of hits.values()) {
      const weight = sections[one.id].practice ? PRACTICE : 1;
      one.score = (one.score + (bonuses.get(one.id) ?? 0)) * weight;
    }
    return { hits, term: translated.term };
  };

  return (query) => {
    const numbered = /^\d+(\.\d+)+$/.test(query) &&
      sections.find((one) => one.title.startsWith(`${query} `));
    const { hits, term } = rank(wordsOf(query));
    if (numbered) {
      const id = sections.indexOf(numbered);
      hits.set(id, { id, score: Infinity, share: 1, stems: [] });
    }
    // The glossary's own word finds what its translation or its acronym does not.
    for (const other of term ? rank(wordsOf(term)).hits.values() : []) {
      if (hasAll(other) && !hasAll(hits.get(other.id) ?? { ...other, share: 0 })) {
        hits.set(other.id, { ...other, score: other.score / 2 });
      }
    }
    const whole = [...hits.values()].filter(hasAll);
    const found = whole.length ? whole : [...hits.values()].filter((one) => one.share > 0.3);
    found.sort((a, b) => b.score * b.share - a.score * a.share);
    return {
      isPartial: !whole.length,
      hits: found.map(({ id, stems }) => ({ section: sections[id], stems })),
    };
  };
};
