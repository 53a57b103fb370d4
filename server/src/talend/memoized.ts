const MAX_CHARACTERS = 1_000_000;

/**
 * Caches a pure function of a text. Jobs are copied from one another, and a child job is analysed once for each way
 * that it is called, so the same texts come again and again. The cache is emptied when it is full.
 */
export function memoized<T>(compute: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>();
  let characters = 0;
  return (text) => {
    const known = results.get(text);
    if (known !== undefined) return known;
    if (characters > MAX_CHARACTERS) {
      results.clear();
      characters = 0;
    }
    const result = compute(text);
    results.set(text, result);
    characters += text.length;
    return result;
  };
}
