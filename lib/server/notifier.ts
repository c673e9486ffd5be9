import type { Viewer } from '../model/people';
import type { Topic } from '../model/status';

interface Subscriber {
  viewer: Viewer;
  send(topics: Topic[]): void;
}

/** Gathers what changed, and tells each subscriber the part that it may see, once for each flush. */
export class Notifier {
  readonly #subscribers = new Set<Subscriber>();
  readonly #topics = new Set<Topic>();
  readonly #namespaces = new Set<string>();

  subscribe(viewer: Viewer, send: Subscriber['send']): () => void {
    const subscriber = { viewer, send };
    this.#subscribers.add(subscriber);
    return () => this.#subscribers.delete(subscriber);
  }

  note(topic: Exclude<Topic, 'containers'>): void {
    this.#topics.add(topic);
  }

  noteContainersIn(namespace: string): void {
    this.#namespaces.add(namespace);
  }

  flush(): void {
    const namespaces = [...this.#namespaces];
    for (const { viewer, send } of this.#subscribers) {
      const topics = [...this.#topics];
      if (namespaces.some((namespace) => viewer.canSee(namespace))) topics.push('containers');
      if (topics.length > 0) send(topics);
    }
    this.#topics.clear();
    this.#namespaces.clear();
  }
}
