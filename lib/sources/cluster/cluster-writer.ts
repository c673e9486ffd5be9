import type { IncomingHttpHeaders } from 'node:http';
import type { Access } from '../../model/api/container';
import { ProbedeckError } from '../../model/api/errors';
import { isoTime, truncate } from '../../model/text/format';
import type { WorkloadManifest } from '../../model/kubernetes/manifest';

import { groupKindOf, groupOf, type ObjectRef, type PodRecord } from '../../model/kubernetes/records';
import { FIELD_MANAGER } from '../../owners/managed-fields';
import type { PatchOperation } from '../../owners/field-patch';
import { adapterFor } from '../../owners/registry';
import { EVENTS, PODS } from '../kinds';
import type { PatchResult, Writer } from '../source';
import type { AccessCheck } from './access/access-reviews';
import type { ApiClient } from './client/api-client';
import { hasStatus, safeText } from './client/api-error';
import { collectionPath, objectPath, type ApiResource } from './client/api-paths';
import type { Connection } from './client/connection';
import type { Discovery } from './client/discovery';

const MAX_EVENT_MESSAGE_LENGTH = 1000;
/** Each admission webhook may take 30 s, and the API server gives up at 34. */
const PATCH_TIMEOUT_MS = 40_000;

function warningsIn({ warning = '' }: IncomingHttpHeaders): string[] {
  return [...warning.matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g)].map(([, text = '']) =>
    safeText(text.replace(/\\(.)/g, '$1')),
  );
}

/** A failed JSON patch test is a 422 that, unlike a failed validation, names no cause. */
function isFailedGuard(error: unknown): boolean {
  return (
    hasStatus(error, 422) &&
    !error.reply.details?.causes?.length &&
    /rejected our request|test(ing)? /.test(error.message)
  );
}

export class ClusterWriter implements Writer {
  readonly #client: ApiClient;
  readonly #connection: Connection;
  readonly #check: AccessCheck;
  readonly #discovery: Discovery;

  constructor(client: ApiClient, connection: Connection, check: AccessCheck, discovery: Discovery) {
    this.#discovery = discovery;
    this.#client = client;
    this.#connection = connection;
    this.#check = check;
  }

  async access(target: ObjectRef): Promise<Access> {
    const { plural: resource, clusterScoped } = await this.#resourceOf(target);
    const { name } = target;
    const namespace = clusterScoped ? undefined : target.namespace;
    for (const verb of ['patch', 'get']) {
      const access = await this.#check(
        { verb, group: groupOf(target), resource, namespace, name },
        (user) => `${user} may not ${verb} ${resource} in ${namespace ?? 'this cluster'}.`,
      );
      if (!access.allowed) return access;
    }
    return { allowed: true };
  }

  async read(target: ObjectRef): Promise<WorkloadManifest> {
    return (await this.#client.json<WorkloadManifest>({ path: objectPath(await this.#resourceOf(target), target) }))
      .body;
  }

  async patch(target: ObjectRef, operations: PatchOperation[], { dryRun }: { dryRun: boolean }): Promise<PatchResult> {
    try {
      const { body, headers } = await this.#client.json<WorkloadManifest>({
        method: 'PATCH',
        path: objectPath(await this.#resourceOf(target), target),
        query: { fieldManager: FIELD_MANAGER, fieldValidation: 'Strict', dryRun: dryRun ? 'All' : undefined },
        body: operations,
        timeoutMs: PATCH_TIMEOUT_MS,
      });
      return { manifest: body, warnings: warningsIn(headers) };
    } catch (cause) {
      // A 429 means that the patch was not applied. After any other "unreachable" error, that is unknown.
      if (!dryRun && hasStatus(cause, 429)) throw new ProbedeckError('too-many', cause.message, { cause });
      if (!isFailedGuard(cause)) throw cause;
      const message = `Someone changed ${target.kind} ${target.name} at the same time. Review it, then try again.`;
      throw new ProbedeckError('conflict', message, { cause });
    }
  }

  mayRemove({ ref: { namespace, name }, ready }: PodRecord): Promise<Access> {
    const action = ready ? { verb: 'create', subresource: 'eviction' } : { verb: 'delete' };
    return this.#check(
      { ...action, group: '', resource: 'pods', namespace, name },
      (user) => `${user} may not ${ready ? 'evict' : 'delete'} pods in ${namespace}.`,
    );
  }

  async remove({ ref, ready }: PodRecord): Promise<void> {
    const { namespace, name, uid } = ref;
    const path = objectPath(PODS, ref);
    const deleteOptions = { preconditions: { uid } };
    const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { namespace, name }, deleteOptions };
    try {
      await this.#client.json(
        ready
          ? { method: 'POST', path: `${path}/eviction`, body: eviction }
          : { method: 'DELETE', path, body: deleteOptions },
      );
    } catch (cause) {
      if (!hasStatus(cause, 429) || !cause.reply.message?.includes('disruption budget')) throw cause;
      throw new ProbedeckError('rejected', `A PodDisruptionBudget does not allow ${name} to be evicted now.`, {
        cause,
      });
    }
  }

  async announce(target: ObjectRef, reason: string, message: string): Promise<void> {
    const now = isoTime(Date.now() + this.#connection.skewMs);
    await this.#client.json({
      method: 'POST',
      path: collectionPath(EVENTS, target.namespace),
      body: {
        metadata: { generateName: `${target.name}.` },
        involvedObject: target,
        type: 'Normal',
        reason,
        message: truncate(message, MAX_EVENT_MESSAGE_LENGTH),
        source: { component: FIELD_MANAGER },
        reportingComponent: FIELD_MANAGER,
        firstTimestamp: now,
        lastTimestamp: now,
        count: 1,
      },
    });
  }

  async #resourceOf(target: ObjectRef): Promise<ApiResource> {
    const { apiVersion = '', plural } = adapterFor(target) ?? {};
    if (plural) return { apiVersion, plural };
    const kind = groupKindOf(target);
    const found = await this.#discovery.resolve(kind, { recheck: true });
    if (!found)
      throw new ProbedeckError('not-found', `The cluster has no kind ${kind.kind} in the API group ${kind.group}.`);
    return found;
  }
}
