// What search takes for one word, for the same word, and for a slip of typing.
// deno-lint-ignore no-unused-vars
const polycopSpelling = (() => {
  // A Greek letter in a formula is a word of its own, as in 2λw.
  const WORD = /\p{sc=Greek}{4,}|\p{sc=Greek}|(?:(?!\p{sc=Greek})[\p{L}\p{N}\p{M}])+/gu;
  /** Each letter's name, its signs, and its other names once they have lost their accents. */
  const GREEK = `alpha α алфа, beta β бета, gamma γ гама, delta δ делта, epsilon ε епсилон,
    zeta ζ dzeta дзета зета, eta η ета, theta θ тета тита, iota ι йота, kappa κ капа,
    lambda λ ламбда ламда, mu μ µ мю, nu ν ню, xi ξ ksi кси, omicron ο омикрон, pi π пи,
    rho ρ ро, sigma σ ς сигма, tau τ тау, upsilon υ ипсилон, phi φ фи, chi χ khi хи,
    psi ψ пси, omega ω омега`;
  const greek = new Map(
    GREEK.split(",").flatMap((letter) => {
      const [name, ...others] = letter.trim().split(" ");
      return others.map((other) => /** @type {[string, string]} */ ([other, name]));
    }),
  );
  /** @param {string} word */
  const isGreek = (word) => [...greek.values()].includes(word);
  const CYRILLIC = "абвгдежзийклмнопрстуфхцчшщъьюя";
  const LATIN = "a b v g d e j z i i k l m n o p r s t u f h c ch sh sht a i iu ia".split(" ");
  /** @type {[RegExp, string][]} */
  const SOUNDS = [
    [/ph/g, "f"],
    [/th/g, "t"],
    [/dge/g, "dj"],
    [/ch|qu|c/g, "k"],
    [/x/g, "ks"],
    [/y/g, "i"],
    [/z/g, "s"],
    [/our/g, "or"],
    [/re$/g, "er"],
    [/(.)\1/g, "$1"],
  ];
  const endings = polycopWords.search_endings.split(" ").sort((a, b) => b.length - a.length);

  /** @type {(compute: (word: string) => string) => (word: string) => string} */
  const remembered = (compute) => {
    const known = new Map();
    return (word) => known.get(word) ?? known.set(word, compute(word)).get(word);
  };

  /** R² becomes r2, and -ize -ise. Only Latin letters lose their accents: й is a letter. */
  const fold = remembered((word) => {
    const bare = word.normalize("NFKD").toLowerCase().replace(/([a-z])\p{M}+/gu, "$1").normalize();
    return greek.get(bare) ?? bare.replaceAll("œ", "oe").replace(/(..[iy])z(?=[aei])/g, "$1s");
  });
  const stem = remembered((word) => {
    const folded = fold(word);
    const ending = endings.find((end) => folded.endsWith(end) && folded.length - end.length >= 3);
    return ending ? folded.slice(0, -ending.length) : folded;
  });
  /** Equal for the spellings of one folded word: lasso and ласо, centre and center. */
  const sound = remembered((word) =>
    SOUNDS.reduce(
      (text, [from, to]) => text.replace(from, to),
      word.replace(/[а-я]/g, (letter) => LATIN[CYRILLIC.indexOf(letter)]),
    )
  );

  /**
   * Whether at most `slips` swapped, dropped, added or wrong letters make one word of the other.
   * @type {(one: string, other: string, slips: number) => boolean}
   */
  const isNear = (one, other, slips) => {
    if (one === other) return true;
    if (!slips || Math.abs(one.length - other.length) > slips) return false;
    let at = 0;
    while (one[at] === other[at]) at++;
    /** @type {(own: number, others: number) => boolean} */
    const without = (own, others) =>
      isNear(one.slice(at + own), other.slice(at + others), slips - 1);
    const isSwap = one[at] === other[at + 1] && one[at + 1] === other[at];
    return without(1, 1) || without(1, 0) || without(0, 1) || (isSwap && without(2, 2));
  };
  /** @param {string} word */
  const swaps = (word) =>
    [...word.slice(1)].map((next, at) => word.slice(0, at) + next + word[at] + word.slice(at + 2));

  /** @type {(text: string) => string[]} */
  const words = (text) => text.match(WORD) ?? [];
  /**
   * The first passage with the most of the wanted stems, and with the most of them in a row.
   * @param {string[][]} passages Their stems.
   * @param {string[]} wanted
   */
  const bestPassage = (passages, wanted) => {
    let best = { index: -1, found: 0, pairs: 0 };
    passages.forEach((stems, index) => {
      const found = wanted.filter((one) => stems.includes(one)).length;
      const pairs = wanted.slice(1).filter((next, rank) =>
        stems.some((one, at) =>
          one === wanted[rank] && stems[at + 1] === next
        )
      ).length;
      if (found + pairs / 2 > best.found + best.pairs / 2) best = { index, found, pairs };
    });
    return best;
  };

  return { WORD, words, fold, stem, sound, isGreek, isNear, swaps, bestPassage };
})();
