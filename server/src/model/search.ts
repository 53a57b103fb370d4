/** The words of a name or of a search. `orders.total`, `orders:total` and `orders › total` all have the same two. */
export function wordsOf(text: string): string[] {
  return text
    .toLowerCase()
    .split(/[\s.:/\\›·()]+/)
    .filter(Boolean);
}

/** Best first. `exact`: the name is typed whole, and so is every other word. */
const RANK = { exact: 0, whole: 1, start: 2, part: 3, elsewhere: 4, scattered: 5 };

/** The one way in which typed text finds jobs, datasets and columns: every word is in the name or in what is around it. */
export class NameSearch<Found> {
  readonly words: string[];
  private readonly last: string;
  private readonly byRank = Object.values(RANK).map((): Found[] => []);

  /** It keeps no more than `limit` matches, however many there are. */
  constructor(
    text: string,
    private readonly limit = Infinity,
  ) {
    this.words = wordsOf(text);
    this.last = this.words.at(-1) ?? '';
  }

  /** Offers a job, a dataset or a component. `around` is its folder or its full name. */
  offer(name: string, around: string, make: () => Found): void {
    const whole = `${around} ${name}`.toLowerCase();
    if (this.words.every((word) => whole.includes(word))) this.keep(this.rankOf(name, around), make);
    else if (this.words.length === 1 && holdsInOrder(name.toLowerCase(), this.last)) this.keep(RANK.scattered, make);
  }

  /** Offers the columns of what `around` names. That name alone brings none of them. */
  offerColumns(around: string, columns: { name: string }[], make: (name: string) => Found | undefined): void {
    if (this.words.length === 0) return;
    const folded = around.toLowerCase();
    const missing = this.words.filter((word) => !folded.includes(word));
    const needed = missing.length > 0 ? missing : [this.last];
    for (const { name } of columns) {
      const own = name.toLowerCase();
      if (needed.every((word) => own.includes(word))) this.keep(this.rankOf(name, around), () => make(name));
    }
  }

  /** Names that only have the typed letters in their order count when nothing else fits. */
  best(): Found[] {
    const fitting = this.byRank.slice(0, RANK.scattered).flat();
    return (fitting.length > 0 ? fitting : this.byRank.flat()).slice(0, this.limit);
  }

  private rankOf(name: string, around: string): number {
    const { words, last } = this;
    const [folded, own] = [name.toLowerCase(), wordsOf(name)];
    if (own.length > 0 && own.every((word) => words.includes(word))) {
      const all = [...own, ...wordsOf(around)];
      return words.every((word) => all.includes(word)) ? RANK.exact : RANK.whole;
    }
    return folded.startsWith(last) ? RANK.start : folded.includes(last) ? RANK.part : RANK.elsewhere;
  }

  private keep(rank: number, make: () => Found | undefined): void {
    const kept = this.byRank[rank] as Found[];
    const found = kept.length < this.limit ? make() : undefined;
    if (found !== undefined) kept.push(found);
  }
}

/** What a job is found by, besides its name. Every job's folder starts with `process`, which so tells nothing. */
export function aroundJob(job: { namespace?: string; project?: string; folder?: string }): string {
  return [job.namespace, job.project, job.folder?.replace(/^[^/]*/, '')].join(' ');
}

function holdsInOrder(name: string, letters: string): boolean {
  let from = 0;
  return [...letters].every((letter) => (from = name.indexOf(letter, from) + 1) > 0);
}
