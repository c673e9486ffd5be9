import type { AlertStore } from '../../history/alert-store';
import { isSome, mapSome, type Some } from '../../model/collections/some';
import type { Assessment } from '../../triage/assess';
import { incidentsOf } from '../../triage/incidents/incidents';
import { lifetimeOf } from '../../triage/symptoms/ending';
import type { Symptom } from '../../triage/symptoms/symptom';
import { troubleMessage, type Alert } from './trouble-messages';
import type { LinkBase } from './slack-text';

/** Long enough to find the failures that started together, and to read their logs. */
export const GROUP_WAIT_MS = 4000;
/** A verdict of "unknown" often becomes another with the next event. */
export const VERDICT_WAIT_MS = 60_000;
export const MESSAGE_SPACING_MS = 60_000;
/** After a container has been healthy for this long, its next loop is reported as new. */
export const FORGET_MS = 30 * 60_000;
const RENEW_MS = 60_000;
const MAX_LIFE_SECONDS = 3600;

/** It has ended twice, and the second time within an hour of its start. */
function isLooping({ trouble, replica: { status } }: Symptom): boolean {
  if (trouble !== 'restarting' || !status) return false;
  const endings = status.restarts + Number(status.state !== 'running');
  return endings >= 2 && ((status.termination && lifetimeOf(status.termination)) ?? 0) < MAX_LIFE_SECONDS;
}

/** Not by its id, which differs between two servers that call one cluster by different names. */
function nameOf({ observation: { container } }: Assessment): string {
  const { namespace, kind, name } = container.workload.ref;
  return `${namespace}/${kind}/${name}/${container.spec.name}`;
}

function loopSubject(assessment: Assessment): string {
  return `loop/${nameOf(assessment)}`;
}

/** An incident is remembered by its members, since they come and go. It is reported again if it gets another root. */
function subjectsOf({ incident, members }: Alert): Some<string> {
  const subjectOf = (member: Assessment): string =>
    incident ? `loop/${incident.root ? incident.id : 'together'}/${nameOf(member)}` : loopSubject(member);
  return mapSome(members, subjectOf);
}

function alertsIn(troubled: Assessment[]): Alert[] {
  const alone = new Map(troubled.map((assessment) => [assessment.observation.container.id, assessment]));
  const incidents = incidentsOf(troubled).flatMap((incident) => {
    const members = incident.containerIds.flatMap((id) => alone.get(id) ?? []);
    for (const id of incident.containerIds) alone.delete(id);
    return isSome(members) ? { incident, members } : [];
  });
  const loops = [...alone.values()].filter(
    ({ observation, verdict }) => !verdict.recovered && observation.symptoms.some(isLooping),
  );
  return [...incidents, ...loops.map((loop): Alert => ({ incident: null, members: [loop] }))];
}

/** Includes each member's own subject: the members of an incident get no message of their own. */
function subjectsToMark(alert: Alert): { subject: string }[] {
  return [...new Set([...subjectsOf(alert), ...alert.members.map(loopSubject)])].map((subject) => ({ subject }));
}

export interface TroubleAlertsOptions {
  linkBase: LinkBase;
  post(text: string): void;
}

/** Finds the incidents and loops that have not been reported, and puts all that are ready into one message. */
export class TroubleAlerts {
  readonly #options: TroubleAlertsOptions;
  #foundAt = new Map<string, number>();
  #postedAt = -Infinity;
  #renewedAt = -Infinity;

  constructor(options: TroubleAlertsOptions) {
    this.#options = options;
  }

  /** Takes the failing containers, worst first. */
  collect(troubled: Assessment[], reported: AlertStore, now: number): void {
    const { linkBase, post } = this.#options;
    const all = alertsIn(troubled);
    if (now - this.#renewedAt >= RENEW_MS) {
      // First, so that a loop which outlasted a server's downtime is not new, and one that ended in it is forgotten.
      reported.renewLoops([...troubled.map(loopSubject), ...all.flatMap(subjectsOf)], now, now - FORGET_MS);
      this.#renewedAt = now;
    }
    const known = new Set(all.filter((alert) => subjectsOf(alert).some((subject) => reported.has(subject))));
    reported.claim([...known].filter(({ incident }) => incident).flatMap(subjectsToMark), now, () => {});
    const unreported = all
      .filter((alert) => !known.has(alert))
      .map((alert) => ({ ...alert, subject: subjectsOf(alert)[0] }));
    this.#foundAt = new Map(unreported.map(({ subject }) => [subject, this.#foundAt.get(subject) ?? now]));

    const waited = ({ subject }: { subject: string }): number => now - (this.#foundAt.get(subject) ?? now);
    const ready = unreported.filter(
      (alert) => alert.incident ?? (alert.members[0].verdict.cause !== 'unknown' || waited(alert) >= VERDICT_WAIT_MS),
    );
    if (now - this.#postedAt < MESSAGE_SPACING_MS || !ready.some((alert) => waited(alert) >= GROUP_WAIT_MS)) return;
    reported.claim(ready, now, (fresh) => isSome(fresh) && post(troubleMessage(linkBase, fresh)));
    reported.claim(ready.flatMap(subjectsToMark), now, () => {});
    this.#postedAt = now;
  }
}
