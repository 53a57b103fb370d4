const OBSCURING_WORD =
  /md5|sha\d|\bsha \d|\b(?:hash(?:ed|code)?\b(?! map| set| tag)|digest|crc|mask(?:ed|ing)?\b|encrypt|anonymi|pseudonymi)/;
const UNDOES_OR_ASKS = /^(?:is|has) |\b(?:un|de|decrypt|decode)\b/;

/** Judged by whole words of the name: to call `unmask` or `geohash` a mask would tell an auditor that data is hidden. */
export function obscures(className: string | undefined, method: string): boolean {
  if (className === 'DigestUtils' || className === 'DataMasking') return true;
  const words = method.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_/g, ' ').toLowerCase();
  return OBSCURING_WORD.test(words) && !UNDOES_OR_ASKS.test(words);
}
