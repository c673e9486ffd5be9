import type { Change } from './change';
import type { ContainerDetail } from './container';
import { describeHandler, describeProbe } from './describe-probe';
import { capitalise, countOf, formatSeconds, listOf, sumOf } from './format';
import type { ContainerHistory } from './history';
import type { Incident } from './incident';
import { PROBE_TYPES } from './probe';
import { CAUSE_LABELS, describeEnding, type Verdict } from './verdict';

const MOST_ENTRIES = 20;

export interface SummaryInput {
  cluster: string;
  /** The container's page, as an encoded URL. */
  link: string;
  now: string;
  container: ContainerDetail;
  /** The one that it is part of. */
  incident: Incident | undefined;
  history: ContainerHistory | undefined;
  changes: Change[];
}

/** One line that Markdown takes as mere text: no markup, no link, and nobody mentioned. */
function plain(text: string): string {
  return text
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .replace(/[\\`*_[\]<>|~&#!]|:(?=\/\/)|(?<=www)\./gi, '\\$&')
    .replace(/@/g, '@\u200b');
}

function utc(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 19)}`;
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
  remedy,
}: Verdict): string[] {
  return [
    `${CAUSE_LABELS[cause]} (${confidence}). ${summary}`,
    ...evidence,
    alternatives.length > 0 && `Also possible: ${listOf(alternatives)}.`,
    rollout && `It began with the rollout of ${utc(rollout.at)} UTC: ${listOf(rollout.changes)}.`,
    advice,
    remedy && `Remedy: ${remedy.label}. ${remedy.effect} ${remedy.reasoning}`,
  ].filter((item) => typeof item === 'string');
}

function incidentItems({ summary, since, changes, advice, timeline }: Incident): (string | false | null)[] {
  return [
    `${summary} It began at ${utc(since)} UTC.`,
    changes.length > 0 && `What changed: ${listOf(changes)}.`,
    advice,
    ...timeline.map(({ at, text }) => `${utc(at)}: ${text}.`),
  ];
}

function timelineItems({ history, changes }: SummaryInput): string[] {
  const entries = [
    ...changes.map(({ createdAt, undoes, summary, actor, state, detail }) => ({
      at: createdAt,
      text: `${undoes ? 'Undo' : 'Change'} by ${actor}: ${summary}. ${capitalise(state.replace('-', ' '))}. ${detail ?? ''}`,
    })),
    ...(history?.marks ?? [])
      .filter(({ type }) => type === 'rollout')
      .map(({ at, label }) => ({ at, text: `Rollout: ${label}.` })),
    ...(history?.terminationList ?? [])
      .slice(0, MOST_ENTRIES / 2)
      .map(({ at, pod, ending, lifetimeSeconds, exitCode }) => ({
        at,
        text: `${pod} ${describeEnding(ending)}${lifetimeSeconds === null ? '' : ` after ${formatSeconds(lifetimeSeconds)}`} (exit ${exitCode}).`,
      })),
  ];
  return entries
    .sort((a, b) => a.at.localeCompare(b.at))
    .slice(-MOST_ENTRIES)
    .map(({ at, text }) => `${utc(at)}: ${text.trim()}`);
}

/** Markdown for a ticket. It quotes no log and no event, since a ticket has more readers than a cluster. */
export function incidentSummary(input: SummaryInput): string {
  const { cluster, link, now, container, incident, history } = input;
  const { workload, name, namespace, trouble, restarts, pods, verdict, probes, image } = container;
  const blocks = [
    `## ${plain(`${workload.name} / ${name}: ${verdict?.recovered ? 'recovered' : (trouble ?? 'well now')}`)}`,
    ...section('State', [
      `${workload.kind} ${workload.name} in ${namespace} on ${cluster}, as of ${utc(now)} UTC`,
      `Image ${image}`,
      `${pods.ready} of ${countOf(pods.total, 'pod')} ready, ${countOf(restarts, 'restart')}`,
      history &&
        `Since ${utc(history.from)} UTC: ${countOf(sumOf(history.terminations), 'termination')} and at least ${countOf(sumOf(history.failures), 'probe failure')}`,
    ]),
    ...section('Incident', incident ? incidentItems(incident) : []),
    ...section('Verdict', verdict ? verdictItems(verdict) : []),
    ...section(
      'Probes',
      PROBE_TYPES.map((type) => {
        const probe = probes[type];
        return (
          probe &&
          `${capitalise(type)}: ${describeHandler(probe)}. ${describeProbe(type, probe, probes.startup !== null).join(' ')}`
        );
      }),
    ),
    ...section('Timeline (UTC)', timelineItems(input)),
    `[Open it in Probedeck](${link})`,
  ];
  return `${blocks.join('\n\n')}\n`;
}
