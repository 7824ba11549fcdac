export interface Note {
  topic: string;
  key: string;
  value: string;
}

/** What steps learn as they go and need again later. It is stored with the results, so a resumed scan has it too. */
export class Notebook {
  private readonly topics = new Map<string, Map<string, string>>();

  constructor(private readonly onWrite: (note: Note) => void) {}

  recall(earlier: readonly Note[]): void {
    for (const { topic, key, value } of earlier) this.pageOf(topic).set(key, value);
  }

  on(topic: string): ReadonlyMap<string, string> {
    return this.pageOf(topic);
  }

  /** The first note under a key stands, and a topic takes none past its limit. */
  write({ topic, key, value }: Note, limit: number): void {
    const page = this.pageOf(topic);
    if (page.has(key) || page.size >= limit) return;
    page.set(key, value);
    this.onWrite({ topic, key, value });
  }

  private pageOf(topic: string): Map<string, string> {
    const page = this.topics.get(topic) ?? new Map<string, string>();
    this.topics.set(topic, page);
    return page;
  }
}
