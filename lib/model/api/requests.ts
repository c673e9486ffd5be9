import * as z from 'zod';
import { SEVERITIES } from './audit';
import { GROUPINGS } from './audit-report';
import { DEFAULT_AT_ONCE, MAX_AT_ONCE, MAX_CONTAINERS_IN_A_BATCH } from './batch';
import { MAX_PAGE_SIZE, SORT_KEYS, SORT_ORDERS, TROUBLE_FILTERS } from './container-query';
import { EXPORT_FORMATS } from './export';
import { CHECK_FIELDS, isNumberField } from '../health-check/health-check';
import { HISTORY_RANGES } from './history';
import { MAX_CONTAINERS_MEASURED } from './measurement';
import { TUNING_RISKS } from './tuning';
import { HANDLER_TYPES, PROBE_TYPES, SCHEMES } from '../probe/probe';
import { TEST_ROUTES } from '../probe/test-route';
import type { ProbeEdits } from '../probe/probe-edit';

// What the routes accept. These check shapes; `validateProbe` checks values, in the API server's words.

const number = z.number().nullish();
const text = z.string().nullish();
const port = z.union([z.number(), z.string()]).nullish();

const probeEdit = z
  .strictObject({
    httpGet: z
      .strictObject({
        port,
        path: text,
        scheme: text,
        protocol: text,
        host: text,
        httpHeaders: z.array(z.strictObject({ name: z.string(), value: z.string() })).nullish(),
      })
      .nullish(),
    tcpSocket: z.strictObject({ port, host: text }).nullish(),
    grpc: z.strictObject({ port, service: text, mode: text }).nullish(),
    exec: z.strictObject({ command: z.array(z.string()).nullish() }).nullish(),
    initialDelaySeconds: number,
    periodSeconds: number,
    timeoutSeconds: number,
    failureThreshold: number,
    successThreshold: number,
    terminationGracePeriodSeconds: number,
  })
  .nullish();

export const undoRequestSchema = z.strictObject({ dryRun: z.boolean().optional(), confirm: z.boolean().optional() });

export const probeEdits = z.strictObject({ startup: probeEdit, liveness: probeEdit, readiness: probeEdit });
const idempotencyKey = z.string().min(1).max(200).optional();

/** Null removes a quantity. */
const quantities = z.strictObject({ cpu: text, memory: text }).optional();
const resourceEdits = z.strictObject({ requests: quantities, limits: quantities });

/** A request for a change has exactly one of these keys. */
const ACTION_KINDS = ['probes', 'resources', 'rollback'] as const;

const changeFields = undoRequestSchema.extend({
  containerId: z.string(),
  direct: z.boolean().optional(),
  baseRevision: z.string().optional(),
  idempotencyKey,
});

export const changeRequestSchema = changeFields
  .extend({
    probes: probeEdits.optional(),
    resources: resourceEdits.optional(),
    rollback: z.strictObject({ revision: z.number().int().min(1) }).optional(),
  })
  .refine((request) => ACTION_KINDS.filter((kind) => request[kind]).length === 1, {
    message: 'Send exactly one of probes, resources and rollback',
  });

export const batchRequestSchema = undoRequestSchema.extend({
  containerIds: z.array(z.string()).min(1).max(MAX_CONTAINERS_IN_A_BATCH),
  action: z.discriminatedUnion('type', [
    z.strictObject({ type: z.literal('ensure') }),
    z.strictObject({ type: z.literal('fix'), rule: z.string() }),
    z.strictObject({ type: z.literal('tune') }),
    z.strictObject({ type: z.literal('set'), probes: probeEdits }),
  ]),
  atOnce: z.number().int().min(1).max(MAX_AT_ONCE).default(DEFAULT_AT_ONCE),
  baseRevision: z.string().optional(),
  idempotencyKey,
});

export const exportQuerySchema = z.object({ format: z.enum(EXPORT_FORMATS.map(({ id }) => id)).optional() });

export const changeExportSchema = changeFields
  .pick({ containerId: true, direct: true, baseRevision: true })
  .extend({ probes: probeEdits });
export const selectionSchema = batchRequestSchema.pick({ containerIds: true });

export const batchExportSchema = batchRequestSchema.pick({ containerIds: true, action: true });

const gitFields = z.strictObject({
  of: z.union([
    z.strictObject({ change: z.string() }),
    z.strictObject({ batch: z.string() }),
    z.strictObject({ edit: changeExportSchema }),
    z.strictObject({ edits: batchExportSchema }),
  ]),
  /** By the id of the question. */
  answers: z.record(z.string(), z.string()).default({}),
});
export const commitRequestSchema = gitFields.extend(changeFields.pick({ dryRun: true, baseRevision: true }).shape);
export const pushRequestSchema = gitFields.extend({ commit: z.string() });

export const confirmationSchema = undoRequestSchema.pick({ confirm: true });

export const checkChangeRequestSchema = changeFields
  .pick({ dryRun: true, confirm: true, baseRevision: true, idempotencyKey: true })
  .extend({
    settings: z.strictObject(
      Object.fromEntries(CHECK_FIELDS.map((field) => [field, isNumberField(field) ? number : text])),
    ),
  });

export const unblockRequestSchema = z.strictObject({ key: z.string().optional(), confirm: z.boolean().optional() });

export const testRequestSchema = z.strictObject({
  probe: z.enum(PROBE_TYPES),
  pod: z.string().optional(),
  scheme: z.enum(SCHEMES).optional(),
  port: z.union([z.number(), z.string()]).optional(),
  path: z.string().max(2000).optional(),
  route: z.enum(TEST_ROUTES).optional(),
  confirm: z.boolean().optional(),
});

export const measurementRequestSchema = confirmationSchema.extend({
  containerIds: z.array(z.string().max(200)).min(1).max(MAX_CONTAINERS_MEASURED),
});

const page = {
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .default(100)
    .transform((limit) => Math.min(limit, MAX_PAGE_SIZE)),
  cursor: z.string().optional(),
};

export const containerQuerySchema = z.object({
  ...page,
  offset: z.coerce.number().int().min(0).default(0),
  q: z.string().max(500).optional(),
  namespace: z.string().optional(),
  kind: z.string().optional(),
  trouble: z.enum(TROUBLE_FILTERS).optional(),
  missing: z.enum(PROBE_TYPES).optional(),
  handler: z.enum(HANDLER_TYPES).optional(),
  sort: z.enum(SORT_KEYS).default('name'),
  order: z.enum(SORT_ORDERS).optional(),
});

export const triageQuerySchema = z.object({ limit: page.limit, namespace: z.string().optional() });

export const changeQuerySchema = z.object({
  ...page,
  containerId: z.string().optional(),
  healthCheckId: z.string().optional(),
});

export const checkQuerySchema = z.object({ q: z.string().max(500).optional() });

export const batchQuerySchema = z.object(page);

const findingFilter = {
  q: z.string().max(500).optional(),
  namespace: z.string().optional(),
  severity: z.enum(SEVERITIES).optional(),
  minSeverity: z.enum(SEVERITIES).optional(),
  rule: z.string().optional(),
  workload: z.string().optional(),
  silenced: z.stringbool().default(false),
  fixable: z.stringbool().optional(),
  limit: page.limit,
  offset: z.coerce.number().int().min(0).default(0),
};
export const findingQuerySchema = z.object(findingFilter);
export const auditQuerySchema = z.object({ ...findingFilter, by: z.enum(GROUPINGS).default('rule') });

export const tuningQuerySchema = z.object({
  q: findingFilter.q,
  namespace: findingFilter.namespace,
  risk: z.enum(TUNING_RISKS).optional(),
  limit: page.limit,
  offset: findingFilter.offset,
});

export const accessQuerySchema = z.object({
  direct: z.stringbool().optional(),
  action: z.enum(ACTION_KINDS).optional(),
});
export const logQuerySchema = z.object({ pod: z.string().optional() });

export const historyQuerySchema = z.object({ range: z.enum(HISTORY_RANGES).default('1h') });

export type UnblockRequest = z.infer<typeof unblockRequestSchema>;
export type TestRequest = z.infer<typeof testRequestSchema>;
export type MeasurementRequest = z.infer<typeof measurementRequestSchema>;
export type UndoRequest = z.infer<typeof undoRequestSchema>;
export type ChangeRequest = z.infer<typeof changeRequestSchema>;
export type AccessQuery = z.infer<typeof accessQuerySchema>;
export type CheckChangeRequest = z.infer<typeof checkChangeRequestSchema>;
export type CheckQuery = z.infer<typeof checkQuerySchema>;
export type ContainerQuery = z.infer<typeof containerQuerySchema>;
export type TriageQuery = z.infer<typeof triageQuerySchema>;
export type ChangeQuery = z.infer<typeof changeQuerySchema>;

export type ContainerEdit = Pick<ChangeRequest, 'direct' | 'baseRevision'> & { probes: ProbeEdits };
export type BatchRequest = z.infer<typeof batchRequestSchema>;
export type BatchAction = BatchRequest['action'];
export type BatchQuery = z.infer<typeof batchQuerySchema>;
export type FindingQuery = z.infer<typeof findingQuerySchema>;
export type TuningQuery = z.infer<typeof tuningQuerySchema>;
export type AuditQuery = z.infer<typeof auditQuerySchema>;
export type ExportQuery = z.infer<typeof exportQuerySchema>;
export type ChangeExportRequest = z.infer<typeof changeExportSchema>;
export type BatchExportRequest = z.infer<typeof batchExportSchema>;
export type CommitRequest = z.infer<typeof commitRequestSchema>;
export type PushRequest = z.infer<typeof pushRequestSchema>;
export type GitSubject = CommitRequest['of'];
