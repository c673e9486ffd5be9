import { LRUCache } from 'lru-cache';
import { keyOf, type Identity } from '../../model/api/people';
import type { UserClient, Finder, PodCaller, Writer } from '../source';
import type { AccessCheck, AccessReviews } from './access/access-reviews';
import type { ApiClient } from './client/api-client';
import { ClusterWriter } from './cluster-writer';
import type { Connection } from './client/connection';
import type { Discovery } from './client/discovery';
import { Impersonation } from './access/impersonation';
import { readLogTail } from './pods/logs';
import { ObjectFinder } from './object-finder';
import { podCallerOf } from './pods/pod-caller';

const KEPT_FOR_MS = 5 * 60_000;

interface ClusterUserClient extends UserClient {
  writer: Writer;
  finder: Finder;
  caller: PodCaller;
}

interface Parts {
  client: ApiClient;
  connection: Connection;
  discovery: Discovery;
  reviews: AccessReviews;
}

/** The server's own client, and one for each signed-in user. They share no cache, so no user gets another's results. */
export class UserClients {
  readonly own: ClusterUserClient;
  readonly #parts: Parts;
  readonly #ofPeople = new LRUCache<string, ClusterUserClient>({ ttl: KEPT_FOR_MS, ttlAutopurge: true });

  constructor(parts: Parts) {
    const { client, connection, reviews } = parts;
    this.#parts = parts;
    this.own = this.#assemble(client, async (permission, describeDenial) =>
      (await reviews.may(permission))
        ? { allowed: true }
        : { allowed: false, reason: describeDenial(connection.user ?? 'This user') },
    );
  }

  of(identity: Identity): ClusterUserClient {
    const key = keyOf(identity);
    const known = this.#ofPeople.get(key);
    if (known) return known;
    const { client, reviews } = this.#parts;
    const person = new Impersonation(client, reviews, identity);
    const userClient = this.#assemble(client.as(person), (permission, describeDenial) =>
      person.check(permission, describeDenial),
    );
    this.#ofPeople.set(key, userClient);
    return userClient;
  }

  #assemble(client: ApiClient, check: AccessCheck): ClusterUserClient {
    const { connection, discovery } = this.#parts;
    return {
      writer: new ClusterWriter(client, connection, check, discovery),
      finder: new ObjectFinder(client, discovery),
      caller: podCallerOf(client, check),
      logTail: (replica, of) => readLogTail(client, replica, of),
    };
  }
}
