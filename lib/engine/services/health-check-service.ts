import { auditHealthCheck } from '../../audit/health-checks/audit-health-check';
import type { ChangeService } from '../../changes/change-service';
import { checkRequest, checkRevision, healthCheckAction } from '../../changes/actions/health-check';
import type { ChangeIntent } from '../../changes/planning/plan';
import { hashOf } from '../../changes/request-hash';
import { SEVERITIES, type AuditSettings } from '../../model/api/audit';
import { isOpen } from '../../model/api/audit-report';
import type { Change } from '../../model/api/change';
import { ProbedeckError } from '../../model/api/errors';
import { fieldsIn, valueOf, withEdit } from '../../model/health-check/health-check';
import { checkId, checkRef, type StoredCheck } from '../../model/health-check/target';
import { asWritten, describeCall } from '../../model/health-check/text';
import type { CheckFinding, HealthCheckDetail, HealthCheckList, HealthCheckView } from '../../model/health-check/view';
import { mapStrings } from '../../model/collections/json';
import { formatLocation } from '../../model/files/location';
import { maskText } from '../../model/masking/masking';
import type { Actor, Viewer } from '../../model/api/people';
import type { CheckChangeRequest, CheckQuery } from '../../model/api/requests';
import { uniqueBy } from '../../model/collections/some';
import type { Source } from '../../sources/source';

function matches(view: HealthCheckView, q = ''): boolean {
  const { name, check, location } = view;
  const text = [name, check?.resource, location.file, check?.location.file, describeCall(view)].join(' ').toLowerCase();
  return q
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function onlyIn(findings: CheckFinding[], others: CheckFinding[]): CheckFinding[] {
  const count = (list: CheckFinding[], { rule }: CheckFinding): number =>
    list.filter((one) => one.rule === rule).length;
  const isNew = (finding: CheckFinding): boolean =>
    count(findings, finding) > count(others, finding) && !others.some(({ message }) => message === finding.message);
  return findings.filter(isOpen).filter(isNew);
}

/** Everything that a user can read or do with Google health checks. */
export class HealthCheckService {
  readonly #source: Source;
  readonly #settings: AuditSettings;
  readonly #changes: ChangeService;

  constructor(source: Source, settings: AuditSettings, changes: ChangeService) {
    this.#source = source;
    this.#settings = settings;
    this.#changes = changes;
  }

  count(viewer: Viewer): number {
    return this.#visible(viewer).length;
  }

  list(viewer: Viewer, { q }: CheckQuery = {}): HealthCheckList {
    const healthChecks = this.#visible(viewer)
      .map((known) => this.#view(known))
      .filter((view) => matches(view, q));
    const all = healthChecks.flatMap(({ id, findings }) => findings.map((each) => ({ ...each, healthCheckId: id })));
    const findings = uniqueBy(all, ({ location, message }) => `${formatLocation(location)} ${message}`);
    findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
    return { healthChecks, findings };
  }

  async get(actor: Actor, id: string): Promise<HealthCheckDetail> {
    const known = this.#byId(actor, id);
    return { ...this.#view(known), access: await this.#changes.mayWrite(actor, checkRef(known)) };
  }

  async submit(actor: Actor, id: string, request: CheckChangeRequest): Promise<Change> {
    const { settings, dryRun, idempotencyKey: key } = request;
    const known = this.#byId(actor, id);
    const idempotency = key === undefined || dryRun ? null : { key, requestHash: hashOf([id, settings]) };
    const intent = { action: healthCheckAction, requests: [checkRequest(known, request)] } satisfies ChangeIntent;
    const change = await this.#changes.submitIntent(actor, intent, { ...request, idempotency });
    if (!dryRun) return change;
    const [before, after] = [this.#audit(known), this.#audit(withEdit(known, settings))];
    return { ...change, findings: { added: onlyIn(after, before), cleared: onlyIn(before, after) } };
  }

  #visible(viewer: Viewer): StoredCheck[] {
    return this.#source.healthChecks().filter((known) => viewer.canSee(checkRef(known).namespace));
  }

  #byId(viewer: Viewer, id: string): StoredCheck {
    const known = this.#visible(viewer).find((each) => checkId(this.#source.key, each) === id);
    if (!known) throw new ProbedeckError('not-found', 'There is no health check with this id.');
    return known;
  }

  #audit(known: StoredCheck): CheckFinding[] {
    return auditHealthCheck(known, this.#settings);
  }

  #view(known: StoredCheck): HealthCheckView {
    const { uid, ...healthCheck } = known;
    const { settings, group, check } = known;
    const masked = { ...healthCheck, ...mapStrings({ settings, group, check }, (text) => maskText(text)) };
    return {
      id: checkId(this.#source.key, known),
      revision: checkRevision(uid, settings),
      type: check?.type ?? null,
      ...Object.fromEntries(fieldsIn(known.fields).map((field) => [field, asWritten(valueOf(masked, field))])),
      ...masked,
      findings: this.#audit(known),
    };
  }
}
