import type { Change } from './change';
import type { ContainerDetail } from './container';
import { describeHandler, describeProbe } from '../probe/describe-probe';
import { capitalise, countOf, listOf } from '../text/format';
import { describeTotals, type ContainerHistory } from './history';
import type { Incident } from './incident';
import { causeBeforeOf, containerTimeline, utc } from './incident-timeline';
import { PROBE_TYPES } from '../probe/probe';
import { CAUSE_LABELS, type Verdict } from './verdict';

export interface SummaryInput {
  cluster: string;
  /** The container's page, as an encoded URL. */
  link: string;
  now: string;
  container: ContainerDetail;
  /** The one that it is part of. */
  incident: Incident | undefined;
  history: ContainerHistory;
  /** Newest first. */
  changes: Change[];
}

/** One line that Markdown takes as mere text: no markup, no link, and nobody mentioned. */
function plain(text: string): string {
  return text
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .replace(/[\\`*_[\]<>|~&#!]|:(?=\/\/)|(?<=www)\./gi, '\\$&')
    .replace(/@/g, '@\u200b');
}

function section(title: string, items: (string | null | undefined | false)[]): string[] {
  const lines = items.flatMap((item) => (item ? `- ${plain(item)}` : []));
  return lines.length > 0 ? [`### ${title}`, lines.join('\n')] : [];
}

function verdictItems({
  cause,
  confidence,
  summary,
  evidence,
  alternatives,
  rollout,
  advice,
  actions,
}: Verdict): string[] {
  return [
    `${CAUSE_LABELS[cause]} (${confidence}). ${summary}`,
    ...evidence,
    alternatives.length > 0 && `Also possible: ${listOf(alternatives.map((other) => CAUSE_LABELS[other]))}.`,
    rollout && `The failures started with the rollout at ${utc(rollout.at)} UTC: ${listOf(rollout.changes)}.`,
    advice,
    ...actions.map(({ label, effect, reasoning }) => `Remedy: ${label}. ${effect} ${reasoning}`),
  ].filter((item) => typeof item === 'string');
}

function incidentItems({ summary, since, changes, advice, timeline }: Incident): (string | false | null)[] {
  return [
    `${summary} The incident started at ${utc(since)} UTC.`,
    changes.length > 0 && `What changed: ${listOf(changes)}.`,
    advice,
    ...timeline.map(({ at, text }) => `${utc(at)}: ${text}.`),
  ];
}

/** A container that is healthy again has no verdict, but the change that was made for its trouble still has the cause. */
function formerCauseItems({ container, changes }: SummaryInput): string[] {
  return changes
    .flatMap((change) => {
      const cause = causeBeforeOf(change, container.id);
      return cause
        ? `${CAUSE_LABELS[cause]}, at the time of the change at ${utc(change.createdAt)} UTC: ${change.summary}.`
        : [];
    })
    .slice(0, 1);
}

/** Markdown for a ticket. It quotes no log and no event, since a ticket has more readers than a cluster. */
export function incidentSummary(input: SummaryInput): string {
  const { cluster, link, now, container, incident, history, changes } = input;
  const { workload, name, namespace, trouble, restarts, pods, verdict, probes, image } = container;
  const totals = describeTotals(history);
  const blocks = [
    `## ${plain(`${workload.name} / ${name}: ${verdict?.recovered ? 'recovered' : (trouble ?? 'healthy now')}`)}`,
    ...section('State', [
      `${workload.kind} ${workload.name} in ${namespace} on ${cluster}, as of ${utc(now)} UTC`,
      `Image ${image}`,
      `${pods.ready} of ${countOf(pods.total, 'pod')} ready, ${countOf(restarts, 'restart')}`,
      `Since ${utc(history.from)} UTC: ${totals.terminations} and ${totals.failures}`,
    ]),
    ...section('Incident', incident ? incidentItems(incident) : []),
    ...(verdict ? section('Verdict', verdictItems(verdict)) : section('Last verdict', formerCauseItems(input))),
    ...section(
      'Probes',
      PROBE_TYPES.map((type) => {
        const probe = probes[type];
        return (
          probe &&
          `${capitalise(type)}: ${describeHandler(probe, container.ports)}. ${describeProbe(type, probe, probes.startup !== null).join(' ')}`
        );
      }),
    ),
    ...section(
      'Timeline (UTC)',
      containerTimeline(container.id, history, changes).map(({ at, text }) => `${utc(at)}: ${text}`),
    ),
    `[Open it in Probedeck](${link})`,
  ];
  return `${blocks.join('\n\n')}\n`;
}
