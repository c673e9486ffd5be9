import type { Viewer } from '../model/api/people';
import type { Topic } from '../model/api/status';

interface Subscriber {
  viewer: Viewer;
  send(topics: Topic[]): void;
}

/** Gathers what changed, and tells each subscriber the part that it may see, once for each flush. */
export class Notifier {
  readonly #subscribers = new Set<Subscriber>();
  readonly #topics = new Set<Topic>();
  readonly #namespaces = new Map<Topic, Set<string>>();

  subscribe(viewer: Viewer, send: Subscriber['send']): () => void {
    const subscriber = { viewer, send };
    this.#subscribers.add(subscriber);
    return () => this.#subscribers.delete(subscriber);
  }

  /** For every subscriber. */
  note(topic: Topic): void {
    this.#topics.add(topic);
  }

  noteIn(namespace: string, topic: Topic): void {
    this.#namespaces.set(topic, (this.#namespaces.get(topic) ?? new Set<string>()).add(namespace));
  }

  flush(): void {
    const scoped = [...this.#namespaces].map(([topic, namespaces]) => ({ topic, namespaces: [...namespaces] }));
    for (const { viewer, send } of this.#subscribers) {
      const visible = scoped.filter(({ namespaces }) => namespaces.some((namespace) => viewer.canSee(namespace)));
      const topics = [...this.#topics, ...visible.map(({ topic }) => topic)];
      if (topics.length > 0) send(topics);
    }
    this.#topics.clear();
    this.#namespaces.clear();
  }
}
