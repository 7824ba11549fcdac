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
    for (const { topic, key, value } of earlier) this.notesOf(topic).set(key, value);
  }

  on(topic: string): ReadonlyMap<string, string> {
    return this.notesOf(topic);
  }

  /** The first note under a key is kept, and a topic takes none past its limit. */
  write({ topic, key, value }: Note, limit: number): void {
    const notes = this.notesOf(topic);
    if (notes.has(key) || notes.size >= limit) return;
    notes.set(key, value);
    this.onWrite({ topic, key, value });
  }

  private notesOf(topic: string): Map<string, string> {
    const notes = this.topics.get(topic) ?? new Map<string, string>();
    this.topics.set(topic, notes);
    return notes;
  }
}
